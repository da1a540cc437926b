"""Reads the data of format version 1 (Crawl 0.1), from its database tables or from its JSON campaign file."""
