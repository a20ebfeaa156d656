# A round-robin of UCI engines. See docs/engines.md.
# It needs the `chess` extra, and the Debian packages stockfish, ethereal-chess and toga2.
name: Chess engines
game: chess
protocol: uci
time: 2s+100ms
rounds: 2
book: chess-openings.txt
adjudicate:
  resign: {score: 600, moves: 3}
  draw: {score: 10, moves: 8, after: 40}
  max_moves: 200
bots:
  - {name: stockfish, command: stockfish, options: {Hash: 16}}
  - {name: stockfish at 1000 nodes, command: stockfish, nodes: 1000}
  - {name: ethereal, command: ethereal-chess}
  - {name: toga, command: toga2, options: {Hash: 16, OwnBook: false}}
  - {path: ../bots/random_bot.py, protocol: arena}
