"""This package has the frozen values that the parts of arena hand to each other.

Many are stored, so read the note in `store/encoding.py` before changing a field.
"""
