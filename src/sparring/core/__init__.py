"""The types that every other package shares, and the plumbing under them."""
