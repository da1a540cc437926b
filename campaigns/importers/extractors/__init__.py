"""Each extractor turns one file type into a `Document`. None knows about rooms, hexes or tables."""
