seed: 1
rounds: 1
workers: 1
time: 10s
divisions:
  - game: anirac
    rules: {size: 4}
    bots:
      - {path: bots/anirac/alphabeta.py, args: --think 1}
      - bots/anirac/blocker.py
      - bots/anirac/runner.py
  - game: prime-rummy
    bots: [bots/prime_rummy/*.py]
  - game: light-cycles
    bots: [bots/light_cycles/*.py, {path: bots/mcts.py, args: --think 1}]
