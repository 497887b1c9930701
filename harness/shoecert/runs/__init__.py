"""The kinds of run: each records its evidence and judges it."""
