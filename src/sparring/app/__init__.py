"""`sparring app`: a player's games, opponents and ghosts, in their browser."""
