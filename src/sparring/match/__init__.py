"""Playing agents against each other, in any game."""
