"""A script that uses every public name of the Python API. It prints what it finds, as JSON."""

import json

import arena
from arena.testing import check_game

check_game("public_game.py", players=3, rules={"near": True}, games=3, seed=1)
results = arena.load("league")
assert isinstance(results, arena.Results)
assert arena.run("league.yaml", out="league").standings.equals(results.standings)
try:
    arena.load("nowhere")
except arena.ArenaError as error:
    refusal = str(error)
hidden = results.games[results.games.division == "Hidden"]
tables = {
    "games": results.games,
    "standings": results.standings,
    "pairs": results.pairs,
    "rate": arena.rate(hidden, anchor="raw").round(3),
}
found = {name: json.loads(table.to_json(orient="records")) for name, table in tables.items()}
print(json.dumps(found | {"refusal": refusal.split(";")[0]}))
