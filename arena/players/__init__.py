"""Whoever sits in a seat: a driver for each protocol, over one connection, and a person."""
