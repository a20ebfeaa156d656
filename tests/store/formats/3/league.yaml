time: 10s
rounds: 1
bots:
  - {name: one, path: bot.sh}
  - {name: two, path: bot.sh, time: 60s+1s}
  - {name: cheat, path: bot.sh, args: [oops]}
divisions:
  - {game: prisoners-dilemma, rules: {turns: 6, noise: 0.2}}
  - {game: sums.py}
