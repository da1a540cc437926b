"""PDF: characters become lines, lines become flows in reading order, and flows become blocks."""
