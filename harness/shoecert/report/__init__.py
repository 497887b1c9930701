"""The report that a lab signs."""
