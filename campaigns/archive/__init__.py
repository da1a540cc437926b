"""A whole campaign as a file: its format, export and import, and the conversion of older formats."""
