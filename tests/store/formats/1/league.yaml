time: 10s
rounds: 1
bots:
  - {name: one, path: bot.sh}
  - {name: two, path: bot.sh, time: 60s+1s}
  - {name: cheat, path: bot.sh, args: [oops]}
divisions:
  - {game: anirac, rules: {size: 3}, format: adaptive, games: 4}
  - {game: prime-rummy, players: 3, rounds: 2}
