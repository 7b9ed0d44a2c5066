"""Slippi replays of Super Smash Bros. Melee, by SPEC.md in project-slippi/slippi-wiki."""
