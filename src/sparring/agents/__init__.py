"""Agents for any game, by the names that users type, and series between them."""
