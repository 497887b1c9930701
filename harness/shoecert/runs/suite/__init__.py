"""The scenario suite, on the engine and on a table's software."""
