# Play it with `arena run league.yaml`. A later run plays only the games that are missing.
name: My league

# `arena submit` puts bots here. Each joins the divisions of the games that it can play.
submissions: submissions

# The most that a move may take. A game clock looks like 10s+100ms.
time: 100ms

divisions:
  - name: Anirac
    game: anirac
    # In a round each pair of bots gets one random opening, and plays it from both sides.
    rounds: 10
    bots: [bots/random_bot.py, bots/anirac/*.py]

  - name: Prime Rummy
    game: prime-rummy
    # A hand is mostly luck, so it takes many to rank the bots.
    rounds: 300
    bots: [bots/random_bot.py, bots/prime_rummy/*]
