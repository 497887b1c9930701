"""The test of a card reader on a known pack."""
