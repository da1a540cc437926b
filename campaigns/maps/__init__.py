"""Draws dungeons, regions and delves as SVG. A dungeon cell is 10 map units wide, and a hex 34 units across."""
