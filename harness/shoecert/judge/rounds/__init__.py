"""Holds one logged round to the rules."""
