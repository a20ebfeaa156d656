# A contest with a winner: a Swiss for the whole field, and then a knockout for its top four.
# See docs/events.md.
name: Prime Rummy Open
game: prime-rummy
time: 100ms

divisions:
  - name: Open
    format: swiss
    pairings: 4
    # Each match has this many rounds. A hand is mostly luck, so a short match would prove nothing.
    rounds: 100
    bots:
      - ../bots/prime_rummy/*
      - ../bots/random_bot.py
      - {name: mcts, path: ../bots/mcts.py, options: {think: 5}}
      - {name: hasty mcts, path: ../bots/mcts.py, options: {think: 1}}

  - name: Finals
    format: knockout
    from: {Open: 4}
    rounds: 200
