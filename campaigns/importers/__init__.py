"""Prep from other tools' files: `extractors` produce a `Document`, and `formats` parse it into an `ImportResult`."""
