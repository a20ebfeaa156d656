// This script replays the game that the address names: #game=ID&move=N&seat=S.
//
// It knows no game's rules, because each position arrives ready drawn. A frame is one position, as
// a list of parts: SVG shapes, or lines of text. A view is a game's frames as one viewer sees them.
// Viewer 0 sees everything, and viewer n + 1 is seat n. A ply is the index of a move, from 0.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const games = new Map(); // The replays that have arrived, by the game's id.
const STEP_MS = 600;
const ADDRESS_MS = 400; // Safari allows 100 changes of address in 30 s.
const CHECKPOINT_EVERY = 50;
const TEXT_PADDING = 24; // The padding around a position in text, in pixels.
const LINE_HEIGHT = 1.25; // The height of a line of that text, in ems.
const GRAPH = { width: 400, left: 26, span: 370 }; // The graph's width, and where its lines lie.

let gameId; // The id that the address names.
let game; // The replay that is open.
let movesMadeAt; // The number of moves that have been made in each frame.
let frame; // The index of the frame that is shown.
let checkpoints; // Each viewer's decoded frames, at intervals of CHECKPOINT_EVERY.
let playTimer;
let addressTimer;

// Keep a set of replays. A report's files of replays are scripts that call this function, since a
// page that is opened from a disk may load scripts but may not fetch.
function receiveReplays(replays) {
  for (const [id, replay] of Object.entries(replays.games)) {
    games.set(id, { ...replay, parts: replays.parts });
  }
}

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// --- Frames ---

function lastFrame() {
  return movesMadeAt.length - 1;
}

// Return the first frame in which so many moves have been made. What is no number counts as 0.
function frameAfter(moveCount) {
  const index = movesMadeAt.findIndex((made) => made >= (moveCount || 0));
  return index < 0 ? lastFrame() : index;
}

// Return the plies that lead from the frame before to the one that is shown.
function pliesOfFrame() {
  const first = movesMadeAt[frame - 1] ?? 0;
  return Array.from({ length: movesMadeAt[frame] - first }, (_, offset) => first + offset);
}

// Return a frame's parts. Each item is an index into the game's parts, or [start, length] for a
// stretch of the frame before.
function decodeFrame(items, partsBefore) {
  return items.flatMap((item) => {
    if (!Array.isArray(item)) return game.parts[item];
    const [start, length] = item;
    return partsBefore.slice(start, start + length);
  });
}

// Return the parts of a viewer's frame, by decoding forwards from the nearest checkpoint.
function partsAt(viewer, wantedFrame) {
  const decoded = (checkpoints[viewer] ??= []);
  const nearest = Math.min(decoded.length - 1, Math.floor(wantedFrame / CHECKPOINT_EVERY));
  let parts = decoded[nearest] ?? [];
  const firstUndecoded = nearest < 0 ? 0 : nearest * CHECKPOINT_EVERY + 1;
  for (let index = firstUndecoded; index <= wantedFrame; index++) {
    parts = decodeFrame(game.views[viewer][index], parts);
    if (index % CHECKPOINT_EVERY === 0) decoded[index / CHECKPOINT_EVERY] = parts;
  }
  return parts;
}

function chosenViewer() {
  return byId("viewer").selectedIndex;
}

// Return the seat from which the game is seen, or -1 if everything is shown.
function viewingSeat() {
  return chosenViewer() - 1;
}

// --- Words ---

function spellTime(microseconds) {
  const ms = microseconds / 1000;
  if (ms >= 1000) return `${(ms / 1000).toFixed(1)} s`;
  if (ms >= 10) return `${ms.toFixed(0)} ms`;
  return `${ms.toFixed(ms < 1 ? 2 : 1)} ms`;
}

// Return the name of a seat's bot, with the seat's own name in brackets.
function spellSeat(seat) {
  return `${game.bots[seat]} (${game.seats[seat]})`;
}

// Return the name of a side's bot, with the names of all its seats in brackets.
function spellSide(seats) {
  return `${game.bots[seats[0]]} (${seats.map((seat) => game.seats[seat]).join(" and ")})`;
}

// Add up some seats' values, and drop the rounding error so that equal totals compare as equal.
function sumOver(values, seats) {
  return Number(seats.reduce((sum, seat) => sum + values[seat], 0).toPrecision(15));
}

// Say who won the game, or that nobody did.
function spellWinners() {
  const scores = game.sides.map((seats) => sumOver(game.scores, seats));
  const winners = game.sides.filter((_, side) => scores[side] === Math.max(...scores));
  if (winners.length < game.sides.length) return `${winners.map(spellSide).join(" and ")} won`;
  if (game.sides.length === 1) return "It is over";
  return game.faults.length ? "Nobody won" : "A draw";
}

// Return a sentence that says who won the game, and how it ended.
function spellOutcome() {
  const offenders = game.faults.map((fault) => spellSeat(fault.seat)).join(" and ");
  if (offenders) return `${spellWinners()}, after a fault by ${offenders}.`;
  return `${spellWinners()} (${game.ending}).`;
}

// Return a sentence on what chance gave after so many moves, or "" if it gave nothing then.
function spellChanceAfter(moveCount) {
  const values = game.chanceAfter[moveCount];
  return values ? `Chance gives ${values.join(", ")}.` : "";
}

// Return a move as the viewer knows it. If moves are secret, a seat sees only its own.
function moveAsSeen(ply) {
  const seat = viewingSeat();
  const isHidden = game.secretMoves && seat >= 0 && seat !== game.movers[ply];
  return isHidden ? "a hidden move" : game.moves[ply];
}

// Say who made a move, and what it was.
function spellMove(ply) {
  const mover = game.movers[ply];
  const move = moveAsSeen(ply);
  if (ply < game.opening) {
    return `the opening plays ${move} for ${game.seats[mover]}; no bot chose it`;
  }
  if (game.times[ply] === null) return `a stand-in plays ${move} for ${spellSeat(mover)}`;
  return `${spellSeat(mover)} plays ${move}`;
}

// Return the time that a move took, or what made the move if no bot did.
function spellMoveTime(ply) {
  if (ply < game.opening) return "opening";
  return game.times[ply] === null ? "stand-in" : spellTime(game.times[ply]);
}

// --- The address ---

// Return the address that leads to the game, the move and the seat that are shown.
function currentAddress() {
  const address = `#game=${gameId}&move=${movesMadeAt[frame]}`;
  return viewingSeat() >= 0 ? `${address}&seat=${viewingSeat()}` : address;
}

// Bring the address bar up to date after a short delay, so that quick steps change it only once.
function updateAddressSoon() {
  addressTimer ??= setTimeout(() => {
    addressTimer = null;
    history.replaceState(null, "", currentAddress());
  }, ADDRESS_MS);
}

// Copy the link to this move to the clipboard. It is also shown, in case the browser refuses.
async function copyLink(event) {
  event.preventDefault();
  Object.assign(byId("link"), { value: byId("permalink").href, hidden: false }).select();
  byId("copied").textContent = "Copy it from here:";
  await navigator.clipboard?.writeText(byId("link").value).then(
    () => (byId("copied").textContent = "Copied."),
    () => {},
  );
}

// --- Showing a frame ---

// Show a drawn position, and add the bot's name to each label that starts with "Seat N".
// The shapes are safe as HTML: the game's Drawing escapes its text, and knows no bot's name.
function showPicture(shapes) {
  const withBotName = (label, seat) => {
    if (!(seat in game.bots)) return label;
    return `${label}: ${game.bots[seat].replace(/(?<=^.{24}).+/u, "…")}`;
  };
  byId("picture").innerHTML = shapes.join("");
  for (const text of byId("picture").querySelectorAll("text")) {
    text.textContent = text.textContent.replace(/^Seat (\d+)(?=,|$)/, withBotName);
  }
}

// Return a line's pieces, with a mark on each character that differs from the line before the
// move. A line that is very long, or whose length has changed, gets no marks.
function markChanges(line, oldLine) {
  if (oldLine === line || oldLine?.length !== line.length || line.length > 200) return [line];
  return line
    .split("")
    .map((letter, column) => (letter === oldLine[column] ? letter : element("mark", letter)));
}

// Show a position in text, and mark what the last move changed.
function showText(lines, oldLines) {
  const pieces = lines.flatMap((line, row) => ["\n", ...markChanges(line, oldLines[row])]);
  byId("text").replaceChildren(...pieces.slice(1));
}

// Size the box and the font of a position in text, so that the first, middle and last frames fit.
function fitText() {
  let columns = 1;
  let rows = 1;
  for (const sample of [0, Math.floor(movesMadeAt.length / 2), lastFrame()]) {
    const lines = partsAt(chosenViewer(), sample);
    rows = Math.max(rows, lines.length);
    columns = lines.reduce((longest, line) => Math.max(longest, line.length), columns);
  }
  const box = byId("text");
  // A character is 0.62 em wide, and the box may take a little under half of the window's height.
  const sizeForWidth = (box.clientWidth - TEXT_PADDING) / (0.62 * columns);
  const sizeForHeight = (0.47 * innerHeight - TEXT_PADDING) / (LINE_HEIGHT * rows);
  const largestSize = columns > 12 ? 28 : 56;
  box.style.fontSize = `${Math.max(12, Math.min(largestSize, sizeForWidth, sizeForHeight))}px`;
  box.style.height = `calc(${LINE_HEIGHT * rows}em + ${TEXT_PADDING}px)`;
}

// Say what led to this frame, whether a fault comes next, and at the end who won.
function showStatus(plies) {
  const status = byId("status");
  const moveCount = movesMadeAt[frame];
  if (frame) {
    const unit = game.stops ? "Turn" : "Move";
    const moves = plies.map(spellMove).join("; ");
    status.textContent = `${unit} ${frame} of ${lastFrame()}: ${moves}.`;
  } else {
    status.textContent = "The start.";
  }
  for (const ply of plies) {
    if (game.infos[ply]) status.append(element("span", ` ${game.infos[ply]}`, "muted"));
  }
  status.append(` ${spellChanceAfter(moveCount)}`);
  for (const { ply, seat, kind } of game.faults) {
    if (ply !== moveCount) continue;
    status.append(element("span", ` Next, ${game.bots[seat]} makes its fault: ${kind}.`, "fault"));
  }
  if (frame === lastFrame()) status.append(" ", element("strong", spellOutcome()));
}

// Highlight some plies in the list of moves, and scroll them to its middle.
function highlightMoves(plies) {
  const list = byId("moves");
  list.querySelectorAll("[aria-current]").forEach((item) => item.removeAttribute("aria-current"));
  plies.forEach((ply) => list.children[ply].setAttribute("aria-current", "step"));
  list.scrollTop = frame ? list.children[plies[0]].offsetTop - list.clientHeight / 2 : 0;
}

// Show a frame, or the nearest one that the game has, and bring the rest of the page into line.
function showFrame(wantedFrame) {
  frame = Math.max(0, Math.min(lastFrame(), wantedFrame));
  const parts = partsAt(chosenViewer(), frame);
  if (game.size) showPicture(parts);
  else showText(parts, frame ? partsAt(chosenViewer(), frame - 1) : []);
  byId("scrub").value = frame;
  byId("cursor").setAttribute("transform", `translate(${graphX(movesMadeAt[frame])})`);
  const plies = pliesOfFrame();
  showStatus(plies);
  highlightMoves(plies);
  byId("permalink").href = currentAddress();
  byId("link").hidden = true;
  byId("copied").textContent = "";
  updateAddressSoon();
}

// --- The graph of evaluations ---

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
  const sign = seat === 0 ? 1 : -1;
  const points = Object.entries(game.evaluations)
    .filter(([ply]) => game.movers[ply] === seat)
    .map(([ply, centipawns]) => [graphX(Number(ply) + 1), graphY(sign * centipawns)]);
  return `<polyline class="seat${seat}" points="${points.join(" ")}"/>`;
}

// Draw both bots' evaluations, move by move. The graph is hidden if neither gave any.
function showGraph() {
  byId("evaluations").hidden = !Object.keys(game.evaluations).length;
  byId("graph").innerHTML = [
    ...[300, 0, -300].map(gridLine),
    ...[0, 1].map(evaluationLine),
    '<path id="cursor" class="cursor" d="M0 0V110"/>',
  ].join("");
  const legend = game.bots
    .slice(0, 2)
    .map((bot, seat) => element("span", `${seat ? "┅" : "━"} ${bot} `, `seat${seat}`));
  const scale = element("span", `In pawns; up favours ${game.seats[0]}.`, "muted");
  byId("graph-key").replaceChildren(...legend, scale);
}

function stepToClickOnGraph(event) {
  const x = (GRAPH.width * event.offsetX) / byId("graph").clientWidth;
  stepTo(frameAfter(Math.round(((x - GRAPH.left) / GRAPH.span) * game.moves.length)));
}

// --- Playing and stepping ---

// Start or stop going through the frames on a timer.
function setPlaying(isPlaying) {
  clearInterval(playTimer);
  byId("play").textContent = isPlaying ? "Pause" : "Play";
  playTimer = isPlaying ? setInterval(playNextFrame, STEP_MS) : null;
}

function playNextFrame() {
  if (frame < lastFrame()) showFrame(frame + 1);
  else setPlaying(false);
}

// Go to a frame that the reader chose, which pauses the replay.
function stepTo(wantedFrame) {
  setPlaying(false);
  showFrame(wantedFrame);
  byId("stage").scrollIntoView({ block: "nearest" });
}

// Play or pause. A replay that is at its end plays from the start.
function togglePlaying() {
  if (!playTimer && frame === lastFrame()) showFrame(0);
  setPlaying(!playTimer);
  byId("stage").scrollIntoView({ block: "nearest" });
}

// --- Opening a game ---

// Return a move's item in the list of moves. A click on it goes to that move.
function moveItem(ply) {
  const item = document.createElement("li");
  item.append(
    element("span", `${ply + 1}.`, "muted"),
    element("span", game.seats[game.movers[ply]]),
    element("strong", moveAsSeen(ply)),
    element("span", spellMoveTime(ply), "muted small"),
  );
  if (game.infos[ply]) item.append(element("span", game.infos[ply], "info muted small lines"));
  const chance = spellChanceAfter(ply + 1);
  if (chance) item.append(element("span", chance, "chance muted small"));
  item.addEventListener("click", () => stepTo(frameAfter(ply + 1)));
  return item;
}

// Show the list of moves and the position as the chosen viewer sees them.
function showView() {
  const items = document.createDocumentFragment();
  game.moves.forEach((_, ply) => items.append(moveItem(ply)));
  byId("moves").replaceChildren(items);
  if (!game.size) fitText();
  showFrame(frame);
}

// Return a card that opens to show what a seat's bot printed.
function logCard([seat, log]) {
  const card = element("details", "", "card");
  card.append(element("summary", `Output of ${spellSeat(seat)}`), element("pre", log));
  return card;
}

// Return links to the other games of this round, in which the bots had other seats.
function sameDealLinks() {
  const roundId = gameId.slice(0, gameId.lastIndexOf("-"));
  return game.sides
    .map((_, rotation) => `${roundId}-${rotation + 1}`)
    .filter((id) => id !== gameId && games.has(id))
    .map((id) => {
      const link = element("a", `Same deal, ${games.get(id).bots[0]} as ${game.seats[0]}`);
      return Object.assign(link, { href: `#game=${id}` });
    });
}

// Return a seat's item in the list above the position: its name, how it is drawn, and its bot.
function seatItem(bot, seat) {
  const legend = game.legend[seat] ? ` (${game.legend[seat]})` : "";
  const item = element("li", `${game.seats[seat]}${legend}: `);
  item.append(element("strong", bot));
  return item;
}

// Show who won, each side's points or score, and any faults.
function showResult() {
  const figures = game.sides.map((seats) => {
    const figure = game.points
      ? sumOver(game.points, seats) / seats.length
      : sumOver(game.scores, seats);
    return `${game.bots[seats[0]]} ${Number(figure.toFixed(4))}`;
  });
  const result = byId("result");
  const label = game.points ? "Points" : "Scores";
  result.replaceChildren(element("strong", spellOutcome()), ` ${label}: ${figures.join(", ")}.`);
  for (const { seat, kind, detail } of game.faults) {
    result.append(element("br", ""), element("span", `${kind}: `, "fault"));
    result.append(`${game.bots[seat]} ${detail}`);
  }
}

// Fill the menu of viewers, and choose the seat that the address names if it has a view.
function offerViewers(parameters) {
  const names = ["Everyone", ...game.bots.map((_, seat) => spellSeat(seat))];
  byId("viewer").replaceChildren(...game.views.map((_, viewer) => new Option(names[viewer])));
  const viewer = parameters.has("seat") ? Number(parameters.get("seat")) + 1 : 0;
  byId("viewer").selectedIndex = game.views[viewer] ? viewer : 0;
  byId("viewers").hidden = game.views.length === 1;
}

// Return the values that chance gave, grouped by the number of moves that came before them.
function groupChance(events) {
  const groups = {};
  for (const [moveCount, value] of events) (groups[moveCount] ??= []).push(value);
  return groups;
}

// Fill the player with the game of `gameId`, at the move and seat in the address's parameters.
function openGame(parameters) {
  game = games.get(gameId);
  checkpoints = [];
  // A game has `stops` only if some frame follows several moves that were made at once.
  movesMadeAt = game.stops ?? game.views[0].map((_, index) => index);
  game.chanceAfter ??= groupChance(game.chance);
  byId("title").textContent = game.sides.map(([seat]) => game.bots[seat]).join(" v ");
  showResult();
  byId("sides").replaceChildren(...game.bots.map(seatItem));
  // A game has a `size` only if it is drawn.
  byId("picture").toggleAttribute("hidden", !game.size);
  byId("text").hidden = Boolean(game.size);
  if (game.size) byId("picture").setAttribute("viewBox", `0 0 ${game.size.join(" ")}`);
  offerViewers(parameters);
  byId("scrub").max = lastFrame();
  byId("siblings").replaceChildren(...sameDealLinks());
  byId("logs").replaceChildren(...Object.entries(game.logs).map(logCard));
  showGraph();
  const move = parameters.get("move");
  frame = frameAfter(move === "fault" ? game.faults[0]?.ply : parseInt(move));
  showView();
}

// Hide the player, and say in its place why the game cannot be shown.
function showMissing(...message) {
  byId("player").hidden = true;
  byId("missing").hidden = false;
  byId("title").textContent = "Replay";
  byId("missing").replaceChildren(...message);
}

// Load the report's file that holds a game, and open the game if the address still names it.
function loadFromFile(id, fileNumber) {
  const script = document.createElement("script");
  script.src = `replays-${fileNumber}.js`;
  script.onload = script.onerror = () => {
    if (id !== gameId) return;
    if (games.has(id)) {
      openFromAddress();
      return;
    }
    showMissing(
      "The replay could not be downloaded. The connection may be down, or the report may have" +
        " just changed. ",
      Object.assign(element("button", "Try again"), { onclick: () => location.reload() }),
    );
  };
  document.head.append(script);
}

// Fetch a game from a ladder's server, and open it if the address still names it.
async function loadFromServer(id) {
  try {
    const answer = await fetch(`/replays/${encodeURIComponent(id)}`);
    const replays = await answer.json();
    if (!answer.ok) throw new Error(replays.error);
    receiveReplays(replays);
    if (id === gameId && games.has(id)) openFromAddress();
  } catch (error) {
    showMissing(`That game cannot be shown: ${error.message}`);
  }
}

// Open the game that the address names, or else the page's first. Load it if it has not arrived.
function openFromAddress() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const fileNumbers = new Map(Object.entries(data.fileOf ?? {}));
  gameId = parameters.get("game") ?? data.first ?? fileNumbers.keys().next().value;
  setPlaying(false);
  clearTimeout(addressTimer);
  addressTimer = null;
  if (games.has(gameId)) {
    byId("player").hidden = false;
    byId("missing").hidden = true;
    openGame(parameters);
  } else if (fileNumbers.has(gameId)) {
    loadFromFile(gameId, fileNumbers.get(gameId));
  } else if (data.live) {
    loadFromServer(gameId);
  } else {
    // The reader may paste this command into a shell, so it never holds an odd id from a link.
    const safeId = /^[\w-]+$/.test(gameId ?? "") ? gameId : "ID";
    showMissing(
      "This report does not hold that game. The organiser can make its replay with ",
      element("code", `arena replay OUT ${safeId} --html FILE`),
    );
  }
}

// --- Controls ---

// Each button's id leads to what it does, and each key leads to the button that it presses.
const ACTIONS = {
  first: () => stepTo(0),
  back: () => stepTo(frame - 1),
  play: togglePlaying,
  next: () => stepTo(frame + 1),
  last: () => stepTo(Infinity),
};
const KEYS = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "next", End: "last" };

// Press the button that a key stands for, unless the focused element has its own use for that key.
function handleKey(event) {
  if (!KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  if (byId("player").hidden) return;
  // An embedded player is one part of a longer page, whose reader may want to scroll.
  if (data.embedded && !event.target.closest("#player, #title")) return;
  const usersOfKey = event.key === " " ? "button, select, summary, #link" : "select, #link";
  if (event.target.matches(usersOfKey)) return;
  event.preventDefault();
  ACTIONS[KEYS[event.key]]();
}

// Open a clicked link's game in an embedded player, and scroll down to the player.
function followLinkToGame(event) {
  if (!data.embedded || !event.target.matches("a[href^='#game']:not(#permalink)")) return;
  event.preventDefault();
  history.replaceState(null, "", event.target.href);
  openFromAddress();
  byId("title").focus();
  byId("title").scrollIntoView();
}

for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", action);
byId("scrub").addEventListener("input", (event) => stepTo(Number(event.target.value)));
byId("graph").addEventListener("click", stepToClickOnGraph);
byId("viewer").addEventListener("change", showView);
byId("permalink").addEventListener("click", copyLink);
addEventListener("keydown", handleKey);
addEventListener("click", followLinkToGame);
addEventListener("hashchange", openFromAddress);
if (data.replays) receiveReplays(data.replays);
openFromAddress();
