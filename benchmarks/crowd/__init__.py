"""The crowd: scripted players drawn at random, from whom Alpha Fighter's base learns what may vary.

They share no code with the planted players, by whom ghosts are judged.
"""
