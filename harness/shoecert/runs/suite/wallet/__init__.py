"""Betting on a table: what must hold after every request, and the sessions that explore it."""
