"""What happened in a recording, and how alike two sets of play are."""
