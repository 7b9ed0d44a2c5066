"""A ghost for a game in C: its flat file, the runtime, and an example."""
