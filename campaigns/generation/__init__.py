"""Seeded generators of dungeons, regions and delves. They return engine rows and store nothing."""
