name: Every kind of game
workers: 1
time: 10s
rounds: 1
x-bots:
  - &sdk {name: sdk, path: ../bots/sdk_bot.py}
  - &plain {name: plain, path: ../bots/plain.py}
  - &tired {name: tired, path: ../bots/plain.py, args: [tired]}
bots: [*sdk, *plain]
divisions:
  - name: Points
    game: prisoners-dilemma
    rules: {turns: 4, reward: 4, sucker: -1, temptation: 6, punishment: 1, noise: 0.2, stop: 0.1}
    time: 3/60s+1s
    rounds: 2
    bots: [*sdk, *plain, *tired]
  - {name: Solo, game: solo.py, rounds: 3, bots: [*sdk, *plain, *tired]}
  - {name: Placings, game: light-cycles, rules: {size: 7, obstacles: 1}}
  - {name: Chance, game: dice.py, rules: {target: 8}}
  - {name: Teams, game: teams.py}
  - {name: Free-form, game: orders.py, rank_by: points}
  - {name: Together, game: hangman}
  - {name: Auction, game: auction, rules: {all: true}, bots: [*sdk, *plain, *tired]}
  - {name: Pairs at auction, game: auction, players: 4}
