# This league measures whether Anirac and Prime Rummy are fair, and whether their options help.
# Run it, and open the report's Balance page. Every bot here understands those options.
# deep.cpp needs a C++ compiler.
name: Balance of the house rules
seed: balance
time: 100ms

# A fair comparison needs strong and equal players, so one bot meets itself.
# The option `draw: -60` makes deep neither seek draws nor avoid them.
x-anirac: &anirac
  game: anirac
  time: 50ms
  rounds: 100
  bots:
    - {name: deep-1, path: ../bots/anirac/deep.cpp, options: {draw: -60}}
    - {name: deep-2, path: ../bots/anirac/deep.cpp, options: {draw: -60}}

# With the swap rule, Black must be free to choose a weak first move.
x-free: &free
  <<: *anirac
  openings: 0

x-rummy: &rummy
  game: prime-rummy
  rounds: 3000
  bots: [../bots/prime_rummy/counter.py, ../bots/prime_rummy/greedy.py]

divisions:
  - {<<: *anirac, name: Anirac as written}
  - {<<: *anirac, name: Anirac with ko, rules: {ko: true}}
  - {<<: *anirac, name: Anirac with orthogonal flips, rules: {flips: orthogonal}}
  - {<<: *free, name: Anirac from an empty board}
  - {<<: *free, name: Anirac with swap, rules: {swap: true}}
  - {<<: *free, name: Anirac with swap and ko, rules: {swap: true, ko: true}}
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
