"""The figures of each dealer, and how dealers differ."""
