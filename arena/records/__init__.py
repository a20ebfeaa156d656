"""The frozen values that the parts of arena hand to each other."""
