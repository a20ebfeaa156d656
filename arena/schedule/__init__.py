"""Which rounds a division calls for. Nothing here does I/O."""
