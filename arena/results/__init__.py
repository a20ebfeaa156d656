"""The stored games that count, and the standings that follow from them."""
