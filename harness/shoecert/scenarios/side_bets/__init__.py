"""Writes the scenarios of a profile's side bets from their definitions."""
