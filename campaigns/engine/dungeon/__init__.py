"""Dungeons: floor plans, routes and movement."""
