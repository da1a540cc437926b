"""Regions: the hex grid, travel and getting lost."""
