"""Loading and checking game profiles, and the built-in ones."""
