"""The rules as data: their schema, defaults and validation."""
