"""The log: publishing events, rendering them, recaps, search and exports."""
