"""The step forms of game scenarios, and what each does on the engine."""
