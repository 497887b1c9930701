"""Whether a table's cards and results fit chance. Only `model` and `wording` may be imported early."""
