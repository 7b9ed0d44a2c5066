"""Other games' logs: tables of any common kind, laid out as a profile says or as they appear."""
