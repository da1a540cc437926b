"""The game in plain Python: no module in this package imports Django."""
