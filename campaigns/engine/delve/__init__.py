"""Delves: layers, stages and known locations."""
