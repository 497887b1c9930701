"""Several runs on one table, brought together for signing."""
