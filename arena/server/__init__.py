"""This package serves a league as a ladder: a web site that takes uploads and ranks them live."""
