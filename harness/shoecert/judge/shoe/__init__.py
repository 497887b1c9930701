"""Holds the logged rounds to the shoe's stream."""
