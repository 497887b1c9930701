"""Holds recorded play to the wallet's own transactions."""
