"""What seals a run, and what reads finished ones."""
