"""Works out an unknown shoe's protocol from the bytes of two decks. Nothing here does I/O."""
