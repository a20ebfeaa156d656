# `make ladder` serves the house league as a live ladder. See docs/ladder.md.
name: House ladder
submissions: ../reports/ladder-entries
time: 100ms
divisions:
  - name: Anirac
    game: anirac
    rounds: 15
    bots: [../bots/random_bot.py, ../bots/anirac/*.py]
  - name: Prime Rummy for two
    game: prime-rummy
    rounds: 400
    bots: [../bots/random_bot.py, ../bots/prime_rummy/*]
  - name: Prime Rummy for four
    game: prime-rummy
    players: 4
    rounds: 200
    bots: [../bots/random_bot.py, ../bots/prime_rummy/*]
