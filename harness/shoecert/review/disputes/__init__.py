"""A player's complaint: finding the round, replaying it, and what is owed. Findings as a spreadsheet."""
