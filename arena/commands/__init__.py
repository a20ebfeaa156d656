"""This package has a module for each thing that a user does, and the helpers that they share."""
