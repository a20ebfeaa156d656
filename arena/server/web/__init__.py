"""What a ladder answers over HTTP."""
