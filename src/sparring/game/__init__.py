"""What any game is: frames, inputs, recordings, agents and the match loop."""
