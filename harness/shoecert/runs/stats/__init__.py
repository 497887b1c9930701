"""Whether a table's cards and results fit chance. All but `wording` load NumPy, so import them late."""
