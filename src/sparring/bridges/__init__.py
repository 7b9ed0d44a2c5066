"""Agents in other programs: an emulator, FightingICE, and environments for reinforcement learning."""
