"""The floor in a browser: pages, an API and metrics. It makes no decision on a table."""
