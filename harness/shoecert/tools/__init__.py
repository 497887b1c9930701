"""Commands that give no verdict on a table."""
