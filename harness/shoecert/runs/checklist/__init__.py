"""What a person at the table observes and types: rounds with no feed, and the checklist."""
