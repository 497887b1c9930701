"""JSON Schemas of the formats that users write and read."""
