name: Every key
workers: 2
sandbox: auto
pin: false
publish_logs: true
time: 10s
startup: 20s
memory: 512MB
rounds: 2
bots:
  - {name: public, path: public_bot.py, time: 60s+1s}
  - {name: tired, path: public_bot.py, args: [crash], env: {STYLE: weary}}
  - {name: raw, path: raw_bot.sh, command: bash raw_bot.sh}
divisions:
  - {name: Adaptive, game: anirac, rules: {size: 4, ko: true}, format: adaptive, games: 6, openings: 1}
  - {name: Hidden, game: prime-rummy, players: 3, anchor: raw}
  - {name: From a file, game: public_game.py, rules: {prize: most}, format: gauntlet}
