# Needs Debian's gnugo.
name: Go engines
game: go
rules: {size: 9}
protocol: gtp
time: 10s
rounds: 3
bots:
  - {name: gnugo 1, command: gnugo --mode gtp --chinese-rules --positional-superko --level 1}
  - {name: gnugo 8, command: gnugo --mode gtp --chinese-rules --positional-superko --level 8}
  - {path: ../bots/random_bot.py, protocol: arena}
