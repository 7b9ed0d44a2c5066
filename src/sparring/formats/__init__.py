"""Other programs' files, to and from recordings."""
