"""The party: its numbers, group checks, rests under threat, Valor and downtime."""
