"""`spec run` and `spec power`."""
