"""This package is the side of `system` for Windows."""
