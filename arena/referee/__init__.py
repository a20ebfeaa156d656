"""The referee plays one game: it deals, keeps the turns and the clocks, and records faults."""
