# Are the games fair, and do their options help? Run it, and open the report's Balance page.
# Every bot here understands the options, since it plays by arena's own rules.
name: Balance of the house rules
seed: balance
time: 100ms

# A fair comparison needs strong and equal players, so one bot meets itself.
x-anirac: &anirac
  game: anirac
  rounds: 60
  bots:
    - {name: alphabeta-1, path: ../bots/anirac/alphabeta.py}
    - {name: alphabeta-2, path: ../bots/anirac/alphabeta.py}

x-rummy: &rummy
  game: prime-rummy
  rounds: 3000
  bots: [../bots/prime_rummy/counter.py, ../bots/prime_rummy/greedy.py]

divisions:
  - {<<: *anirac, name: Anirac as written}
  - {<<: *anirac, name: Anirac with ko, rules: {ko: true}}
  - {<<: *anirac, name: Anirac with swap, rules: {swap: true}}
  - {<<: *anirac, name: Anirac with orthogonal flips, rules: {flips: orthogonal}}
  - {<<: *rummy, name: Prime Rummy as written}
  - {<<: *rummy, name: Prime Rummy with upcard offer, rules: {upcard_offer: true}}
  - {<<: *rummy, name: Prime Rummy ignoring faces, rules: {ignore_faces: true}}
  - <<: *rummy
    name: Prime Rummy for four
    players: 4
    rounds: 1500
    bots:
      - {name: counter-1, path: ../bots/prime_rummy/counter.py}
      - {name: counter-2, path: ../bots/prime_rummy/counter.py}
      - {name: greedy-1, path: ../bots/prime_rummy/greedy.py}
      - {name: greedy-2, path: ../bots/prime_rummy/greedy.py}
