"""Logs in which a round is many records: one for each event, or messages that repeat the table's state."""
