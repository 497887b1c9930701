"""A shoe to stack by hand, packed from the scenarios."""
