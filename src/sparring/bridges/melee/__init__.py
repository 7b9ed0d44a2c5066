"""Agents on the controllers of Slippi Dolphin."""
