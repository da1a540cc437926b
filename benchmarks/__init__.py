"""Timings against real servers on loopback. See docs/performance.md."""
