# The house bots race in twos and in fours. See docs/light-cycles.md.
name: Light cycles
game: light-cycles
time: 100ms
bots: [../bots/random_bot.py, ../bots/light_cycles/*]

divisions:
  - {name: Duel, rounds: 20}
  - {name: Four at once, players: 4, rounds: 30}
