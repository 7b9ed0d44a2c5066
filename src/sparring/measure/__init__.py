"""How well a ghost predicts a player."""
