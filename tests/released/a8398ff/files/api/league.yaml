seed: a sample seed
workers: 1
game: prisoners-dilemma
rules: {turns: 2}
time: 10s
rounds: 1
bots: [../bots/plain.py, ../bots/dilemma.py, absent.py]
