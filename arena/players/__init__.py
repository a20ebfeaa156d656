"""A player is whoever sits in a seat: a bot that speaks one of the protocols, or a person."""
