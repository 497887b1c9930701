"""Scenarios as items for a person at the table."""
