# Play it with `arena run league.yaml`. A later run plays only the games that are missing.
name: My league
game: @GAME@

# `arena submit` puts bots here.
submissions: submissions

# The most that a move may take. A game clock looks like 10s+100ms.
time: @TIME@

# In a round each table of bots gets one deal, and plays it from every seat.
rounds: @ROUNDS@

bots:
@BOTS@
