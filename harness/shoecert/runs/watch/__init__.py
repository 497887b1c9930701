"""Judges a table while it plays."""
