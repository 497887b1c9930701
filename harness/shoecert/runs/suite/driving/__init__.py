"""Plays scenarios on a table's software, and compares what it answered with the engine."""
