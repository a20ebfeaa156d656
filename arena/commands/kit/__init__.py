"""A kit is a zip with all that an entrant needs to practise a ladder's games at home."""
