"""A job: the runs on one game or on some shoes, and the one verdict that they give together."""
