# The house league: `arena run configs/league.yaml`. It needs nothing but Python.
# Every key is described in docs/league-file.md. Paths are relative to this file.
name: House league

# The time limit for each move. A division key at the top is a default for all divisions.
time: 100ms

# Without a `seed`, the first run makes a secret one and keeps it with the results.

divisions:
  - name: Anirac
    game: anirac
    # In a round each pair of bots gets one random opening, and plays it from both sides.
    rounds: 50
    bots:
      - ../bots/random_bot.py
      - ../bots/anirac/runner.py
      - ../bots/anirac/blocker.py
      # Many quick games rank bots better than a few slow ones, so this one thinks for only 8 ms.
      - {path: ../bots/anirac/alphabeta.py, options: {think: 8}}

  - name: Prime Rummy for two
    game: prime-rummy
    # A hand is mostly luck, so it takes many hands to rank the bots.
    rounds: 300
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
