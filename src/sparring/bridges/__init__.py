"""Agents in other programs: an emulator, FightingICE, and learners' environments."""
