"""The log's pages. The reading pages serve the GM and the players alike, through an `Audience`."""
