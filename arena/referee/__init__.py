"""Playing one game: turns, clocks and faults."""
