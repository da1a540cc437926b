"""The data directory, migration at start-up, and backups."""
