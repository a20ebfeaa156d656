name: Engines
workers: 1
game: chess
protocol: uci
time: 40/60s+1s
rounds: 2
divisions:
  - name: From a PGN
    book: book.pgn
    book_plies: 2
    bots:
      - {name: attacker, path: uci_engine.py, options: {Plan: attack, Score: 50}, nodes: 1000}
      - {name: waiter, path: uci_engine.py, depth: 3, time: 5s}
  - name: Adjudicated
    book: book.epd
    nodes: 500
    depth: 2
    rounds: 1
    adjudicate:
      resign: {score: 600, moves: 2}
      draw: {score: 10, moves: 1, after: 3}
      max_moves: 4
    bots:
      - {name: proud, path: uci_engine.py, options: {Plan: attack, Score: 700}}
      - {name: gloomy, path: uci_engine.py, options: {Score: -700}}
      - {name: calm, path: uci_engine.py}
      - {name: level, path: uci_engine.py, options: {Score: 5}}
  - name: Shuffled
    rules: {chess960: true}
    protocol: arena
    rounds: 1
    adjudicate: {max_moves: 3}
    bots: [../bots/plain.py, {name: other, path: ../bots/plain.py}]
  - name: Go
    game: go
    protocol: gtp
    rules: {size: 5, komi: 0.5}
    openings: 0
    rounds: 1
    bots:
      - {name: wall, path: gtp_engine.py}
      - {name: twin, path: gtp_engine.py, time: 5s}
      - {name: weak, path: gtp_engine.py, args: [weak]}
