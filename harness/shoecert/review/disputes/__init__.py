"""One disputed round of a stored run, and its findings as a spreadsheet."""
