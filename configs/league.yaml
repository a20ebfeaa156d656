# The house league: `arena run configs/league.yaml`. It needs nothing but Python.
# Every key is described in docs/league-file.md. Paths are relative to this file.
name: House league

# A division key at the top is a default for all divisions. This is the most that a move may take.
time: 100ms

# Without a `seed`, the first run makes a secret one and keeps it with the results.

divisions:
  - name: Anirac
    game: anirac
    # In a round each pair of bots gets one random opening, and plays it from both sides.
    rounds: 15
    bots:
      - ../bots/random_bot.py
      - ../bots/anirac/*.py

  - name: Prime Rummy for two
    game: prime-rummy
    # A hand is mostly luck, so it takes many, each played from every seat, to rank the bots.
    rounds: 400
    bots:
      - ../bots/random_bot.py
      - ../bots/prime_rummy/*

  - name: Prime Rummy for four
    game: prime-rummy
    players: 4
    rounds: 200
    bots:
      - ../bots/random_bot.py
      - ../bots/prime_rummy/*
