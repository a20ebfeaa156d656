"""This package is the side of `system` for Linux and macOS."""
