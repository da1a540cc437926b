"""The Explore roll and its turn, shared by dungeons and regions."""
