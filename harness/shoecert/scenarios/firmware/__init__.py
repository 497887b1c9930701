"""Scenarios for a shoe's firmware."""
