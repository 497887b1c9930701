"""What the records of `shoe check` say of each shoe, and of them all."""
