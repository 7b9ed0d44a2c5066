"""Alpha Fighter on a screen. Nothing here changes the rules: it shows frames, and reads pads."""
