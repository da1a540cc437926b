"""Each format parses a `Document` or a JSON value into an `ImportResult`."""
