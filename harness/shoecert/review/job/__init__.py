"""A job in progress, and the sealed report that it ends in."""
