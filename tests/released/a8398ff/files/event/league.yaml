name: Sample event
workers: 1
game: anirac
rules: {size: 3}
time: 10s
divisions:
  - name: Open
    format: swiss
    pairings: 3
    rounds: 1
    bots:
      - {name: ash, path: ../bots/plain.py}
      - {name: beech, path: ../bots/plain.py}
      - {name: cedar, path: ../bots/plain.py}
      - {name: elm, path: ../bots/plain.py}
      - {name: fir, path: ../bots/plain.py}
  - {name: Finals, from: {Open: 4}, format: knockout, rounds: 1}
