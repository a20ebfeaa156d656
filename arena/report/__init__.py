"""The HTML report: a static folder that works from file:// or any web host."""
