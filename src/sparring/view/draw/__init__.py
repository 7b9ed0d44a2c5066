"""From a frame to a picture."""
