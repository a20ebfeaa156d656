"""This package reads the league file, or the flags that stand in for it, into checked values."""
