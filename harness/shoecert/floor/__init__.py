"""Watches every table of a studio in one process. `web` shows it."""
