// This script draws the bots' evaluations in a replay. Each is the first seat's lead.
const GRAPH = { width: 400, left: 26, span: 370 }; // The graph's width, and where its lines lie.

function graphX(moveCount) {
  return GRAPH.left + (GRAPH.span * moveCount) / Math.max(1, game.moves.length);
}

// Return the height of an evaluation on the graph. Large leads are squeezed, so small ones show.
function graphY(centipawns) {
  return 55 - 50 * Math.tanh(centipawns / 500);
}

// Return the SVG of a level line across the graph, with its label in pawns.
function gridLine(centipawns) {
  const y = graphY(centipawns);
  const label = `${centipawns > 0 ? "+" : ""}${centipawns / 100}`;
  const line = `<path d="M${GRAPH.left} ${y}H${GRAPH.left + GRAPH.span}" class="rule"/>`;
  return `${line}<text x="0" y="${y + 4}">${label}</text>`;
}

// Return the SVG of one seat's evaluations, drawn so that up always favours the first seat.
function evaluationLine(seat) {
  const points = Object.entries(game.evaluations)
    .filter(([ply]) => game.movers[ply] === seat)
    .map(([ply, centipawns]) => [graphX(Number(ply) + 1), graphY(centipawns)]);
  return `<polyline class="seat${seat}" points="${points.join(" ")}"/>`;
}

// Return the SVG of a ring round the evaluation that made a big swing.
function swingRing(ply) {
  const [x, y] = [graphX(Number(ply) + 1), graphY(game.evaluations[ply])];
  return `<circle class="swing" cx="${x}" cy="${y}" r="4"/>`;
}

// Draw both bots' evaluations, move by move. The graph is hidden if neither gave any.
function showGraph() {
  byId("evaluations").hidden = !Object.keys(game.evaluations).length;
  byId("graph").innerHTML = [
    ...[300, 0, -300].map(gridLine),
    ...[0, 1].map(evaluationLine),
    ...Object.keys(game.swings).map(swingRing),
    '<path id="cursor" class="cursor" d="M0 0V110"/>',
  ].join("");
  const legend = game.bots
    .slice(0, 2)
    .map((bot, seat) => element("span", `${seat ? "┅" : "━"} ${bot} `, `seat${seat}`));
  const unit = game.unit ? `In ${game.unit}. ` : "";
  const rings = Object.keys(game.swings).length ? " A ring marks a big swing." : "";
  const scale = element("span", `${unit}Plus favours ${game.seats[0]}.${rings}`, "muted");
  byId("graph-key").replaceChildren(...legend, scale);
}

function stepToClickOnGraph(event) {
  const x = (GRAPH.width * event.offsetX) / byId("graph").clientWidth;
  stepTo(frameAfter(Math.round(((x - GRAPH.left) / GRAPH.span) * game.moves.length)));
}
