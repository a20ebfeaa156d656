// This script writes a replay's text. The words for its moves and its result arrive ready made.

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

// Return a sentence on what chance gave after so many moves, or "" if it gave nothing then.
function spellChanceAfter(moveCount) {
  const values = game.chanceAfter[moveCount];
  return values ? `Chance gives ${values.join(", ")}.` : "";
}

// Return whether the viewer knows all that the mover of a ply knew.
function seesAsMover(ply) {
  return viewingSeat() < 0 || viewingSeat() === game.movers[ply];
}

// Say what the mover of a ply did, as far as the viewer knows it.
function deedAsSeen(ply) {
  if (seesAsMover(ply)) return game.secrets[ply] ?? game.moves[ply];
  return game.secretMoves ? "plays a hidden move" : game.moves[ply];
}

// Return the number of the move that leads to a frame, with the dots that follow it.
function numberOfFrame(index) {
  return game.numbers[movesMadeAt[index - 1]] ?? `${index}.`;
}

// Say who made a move, and what it was.
function spellMove(ply) {
  const mover = game.movers[ply];
  let deed = deedAsSeen(ply);
  if (game.sizes) deed = deed.replace(/(?<=^.{60}).{2,}/u, "…"); // The list has more of it.
  if (ply < game.opening) return `in the opening, ${game.seats[mover]} ${deed}; no bot chose it`;
  if (game.times[ply] === null) return `a stand-in for ${spellSeat(mover)} ${deed}`;
  return `${spellSeat(mover)} ${deed}`;
}

// Return the time that a move took, or what made the move if no bot did.
function spellMoveTime(ply) {
  if (ply < game.opening) return "opening";
  return game.times[ply] === null ? "stand-in" : spellTime(game.times[ply]);
}

// Return what a bot said of its move. An engine's raw lines are given only if the reader asks.
function remarkOn(ply) {
  return (byId("raw").checked && game.infos[ply]) || game.remarks[ply];
}

// Say what led to this frame, whether a fault comes next, and at the end who won.
function showStatus(plies) {
  const status = byId("status");
  const moveCount = movesMadeAt[frame];
  const isResultOnly = game.sizes && !lastFrame();
  if (frame) {
    const unit = !game.stops ? "Move" : game.sizes ? "Step" : "Turn";
    const [number, last] = [frame, lastFrame()].map((index) => parseInt(numberOfFrame(index)));
    const deeds = plies.length ? `: ${plies.map(spellMove).join("; ")}` : "";
    status.textContent = `${unit} ${number} of ${last}${deeds}.`;
  } else {
    status.textContent = isResultOnly ? "No move is recorded." : "The start.";
  }
  for (const ply of plies) {
    if (remarkOn(ply)) status.append(" ", element("span", remarkOn(ply), "muted"));
    if (game.swings[ply]) status.append(" ", element("span", game.swings[ply], "swing"));
  }
  status.append(` ${spellChanceAfter(moveCount)}`);
  for (const { ply, seat, kind } of game.faults) {
    if (ply !== moveCount || isResultOnly) continue;
    status.append(element("span", ` Next, ${game.bots[seat]} makes its fault: ${kind}.`, "fault"));
  }
  if (frame === lastFrame()) status.append(" ", element("strong", game.outcome));
}

// Return the frame in which a seat was asked for a move that it never played.
function frameOfUnplayedMove(seat) {
  return frameAfter(game.faults.find((fault) => fault.seat === seat)?.ply ?? Infinity);
}

// Show the notes on the moves that led to this frame, after any on a move that failed here.
// A seat's view has only its own, since another's may tell of hidden cards.
function showReasoning(plies) {
  if (!game.reasoning) return;
  const parts = [];
  for (const [seat, ply, text] of game.reasoning) {
    if (viewingSeat() >= 0 && viewingSeat() !== seat) continue;
    const note = element("p", text, "lines");
    if (plies.includes(ply)) {
      parts.push(element("h4", `Reasoning of ${spellSeat(seat)}`), note);
    } else if (ply === null && frameOfUnplayedMove(seat) === frame) {
      const heading = `Reasoning of ${spellSeat(seat)}, for a move that was not played`;
      parts.unshift(element("h4", heading, "fault"), note);
    }
  }
  const lack = frame ? "No reasoning is shown for this move." : "Step to a move for its reasoning.";
  byId("reasoning").replaceChildren(...(parts.length ? parts : [element("p", lack, "muted")]));
  byId("reasoning").scrollTop = 0;
}

// Return a move as the list has it. A hosted game's may be long, and then gets a row to itself.
function deedElement(deed) {
  if (!game.sizes || deed.length <= 12) return element("strong", deed);
  return element("span", deed, deed.length > 30 ? "free-form long" : "free-form");
}

// Return the item in the list of moves for a ply that leads to a frame. A click on it goes there.
function moveItem(ply, index) {
  const item = document.createElement("li");
  item.append(
    element("span", numberOfFrame(index), "muted"),
    element("span", game.seats[game.movers[ply]]),
    deedElement(deedAsSeen(ply).replace(/^plays /, "")),
    element("span", spellMoveTime(ply), "muted small"),
  );
  if (remarkOn(ply)) item.append(element("span", remarkOn(ply), "info muted small lines"));
  if (game.swings[ply]) item.append(element("span", game.swings[ply], "info swing small"));
  const chance = spellChanceAfter(ply + 1);
  if (chance) item.append(element("span", chance, "chance muted small"));
  item.addEventListener("click", () => stepTo(index));
  return item;
}

// List the moves as the chosen viewer sees them.
function showMoves() {
  const items = document.createDocumentFragment();
  for (let index = 1; index <= lastFrame(); index++) {
    for (const ply of pliesOfFrame(index)) items.append(moveItem(ply, index));
  }
  byId("moves").replaceChildren(items);
}

// Highlight some plies in the list of moves, and scroll them to its middle.
function highlightMoves(plies) {
  const list = byId("moves");
  list.querySelectorAll("[aria-current]").forEach((item) => item.removeAttribute("aria-current"));
  plies.forEach((ply) => list.children[ply].setAttribute("aria-current", "step"));
  if (plies.length) list.scrollTop = list.children[plies[0]].offsetTop - list.clientHeight / 2;
  else if (!frame) list.scrollTop = 0;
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
      const seating = `${games.get(id).bots[0]} as ${game.seats[0]}`;
      const link = element("a", `Same ${game.dealNoun}, ${seating}`);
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

// Show who won and how, each side's points, any doubt about the result, and any faults.
function showResult() {
  const result = byId("result");
  result.replaceChildren(element("strong", game.outcome), ` ${game.figures}`);
  for (const { seat, kind, detail } of game.faults) {
    result.append(element("br", ""), element("span", `${kind}: `, "fault"));
    result.append(`${game.bots[seat]} ${detail}`);
  }
  Object.assign(byId("caution"), { textContent: game.caution, hidden: !game.caution });
}

// Show the game's id, and offer the game as a file if it has a notation such as PGN.
function showIdAndDownload() {
  Object.assign(byId("game-id"), { textContent: gameId, href: `#game=${gameId}` });
  byId("download").hidden = !game.download;
  if (!game.download) return;
  const [suffix, text] = game.download;
  Object.assign(byId("download"), {
    textContent: `Download ${suffix.toUpperCase()}`,
    download: `${gameId}.${suffix}`,
    href: `data:application/octet-stream,${encodeURIComponent(text)}`,
  });
}
