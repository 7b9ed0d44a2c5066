"""From the names that users type to agents, and learning while a match goes on."""
