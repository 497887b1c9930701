"""Works out from a log which profile its table plays."""
