"""Alpha Fighter: its rules, characters and scripted personas. No graphics are in here."""
