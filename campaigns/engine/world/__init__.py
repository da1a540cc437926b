"""The facts about a site, and the text that is rendered from them."""
