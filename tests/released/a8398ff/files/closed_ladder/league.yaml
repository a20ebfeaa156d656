name: Sample contest
workers: 1
game: anirac
rules: {size: 3}
time: 10s
rounds: 1
submissions: submissions
anonymous: true
closes: 2020-01-01 00:00 Europe/Paris
divisions:
  - {name: Open, deals: common, bots: [{name: house, path: ../bots/plain.py}]}
  - {name: Final, from: {Open: 2}, format: knockout}
