seed: a sample seed
workers: 1
game: climb.py
time: 10s
rounds: 1
bots: [../bots/plain.py, {name: other, path: ../bots/plain.py}]
divisions:
  - {name: Plain, book: book.txt}
  - {name: Slippery, rules: {slippery: true}}
