"""The firmware scenarios: `spec run --shoe`."""
