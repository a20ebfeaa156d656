"""A league as a web site that takes uploads."""
