"""Finds the settings that fit the evidence."""
