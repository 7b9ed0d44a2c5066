"""Measurements in Alpha Fighter. Every player in them is scripted."""
