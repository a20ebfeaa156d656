# The classic strategies play first as in Axelrod's tournament, and then with noise, which
# changes some of their moves at random.
name: Prisoner's dilemma
game: prisoners-dilemma
bots: [../bots/random_bot.py, ../bots/prisoners_dilemma/*]

divisions:
  - {name: Classic, rounds: 3}
  - {name: Noisy, rounds: 10, rules: {noise: 0.05, stop: 0.01}}
