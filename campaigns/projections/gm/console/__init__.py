"""What the GM's console shows. Every offer comes from the function that the rule itself checks."""
