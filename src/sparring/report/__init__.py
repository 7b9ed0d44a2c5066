"""The scouting report: from recordings to facts, and from facts to a page."""
