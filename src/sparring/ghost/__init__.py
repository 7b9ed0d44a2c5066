"""The learners: the classic ghost, and a base times habits. None of them names a game."""
