name: More keys
seed: a sample seed
workers: 1
sandbox: false
pin: true
game: Prisoners Dilemma
rules: {turns: 3}
time: 2/60s+1s
startup: 20 S
memory: 1gb
rounds: 1
anchor:
usual: &usual {path: answer.sh}
divisions:
  - name: Forms
    format: gauntlet
    bots: [forms/*, nested]
  - name: Entries
    format: gauntlet
    book: book.txt
    book_plies: 2
    rank_by: elo
    anchor: 007
    against: [{<<: *usual, name: 007, label: The agent, args: [c]}]
    bots:
      - {<<: *usual, name: no, options: {move: d}}
      - {<<: *usual, name: words, command: [bash, answer.sh, c]}
      - {<<: *usual, name: granted, env: {MOVE: d}, mounts: [data], network: true}
      - {<<: *usual, name: wrong, args: [x]}
