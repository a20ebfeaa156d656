"""The league file, read into checked values."""
