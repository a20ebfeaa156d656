workers: 1
time: 10s
rounds: 2
bots: [../bots/plain.py, {name: other, path: ../bots/plain.py}]
divisions:
  - {name: Noughts, game: "openspiel:tic_tac_toe"}
  - {name: Poker, game: "openspiel:kuhn_poker", rules: {players: 2}, rank_by: points}
