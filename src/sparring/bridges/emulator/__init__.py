"""The ghost paper's testbed, AI-TEM, on stable-retro."""
