"""What changed between a run and its retest."""
