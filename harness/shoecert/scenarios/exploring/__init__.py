"""Generates rounds, shrinks them and writes them as scenarios."""
