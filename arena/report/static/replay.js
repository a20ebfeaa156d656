// Shows the game that the address names: #game=ID&move=N&seat=S.
// It knows no game's rules: each position arrives ready drawn.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const games = new Map();
const STEP_MS = 600;
const ADDRESS_MS = 400; // Safari allows 100 changes of address in 30 s.
const KEPT_EVERY = 50;
let id, game, stops, frame, timer, addressTimer, keptFrames;

// A file of replays calls this. Scripts load from file://, where fetch is not allowed.
function receiveReplays(replays) {
  for (const [key, one] of Object.entries(replays.games)) games.set(key, { ...one, parts: replays.parts });
}

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function spellTime(microseconds) {
  const ms = microseconds / 1000;
  return ms >= 1000 ? `${(ms / 1000).toFixed(1)} s` : `${ms.toFixed(ms < 1 ? 2 : ms < 10 ? 1 : 0)} ms`;
}

// A frame lists parts by index, or [start, length] for a stretch of the frame before.
function partsAt(viewer, last) {
  const kept = (keptFrames[viewer] ??= []);
  const nearest = Math.min(kept.length - 1, Math.floor(last / KEPT_EVERY));
  let parts = kept[nearest] ?? [];
  for (let at = nearest < 0 ? 0 : nearest * KEPT_EVERY + 1; at <= last; at++) {
    parts = game.views[viewer][at].flatMap((item) => (Array.isArray(item) ? parts.slice(item[0], item[0] + item[1]) : game.parts[item]));
    if (at % KEPT_EVERY === 0) kept[at / KEPT_EVERY] = parts;
  }
  return parts;
}

function address() {
  const seat = byId("viewer").selectedIndex - 1;
  return `#game=${id}&move=${stops[frame]}${seat >= 0 ? `&seat=${seat}` : ""}`;
}

function updateAddress() {
  addressTimer ??= setTimeout(() => {
    addressTimer = null;
    history.replaceState(null, "", address());
  }, ADDRESS_MS);
}

function side(seat) {
  return `${game.bots[seat]} (${game.seats[seat]})`;
}

function teamName(seats) {
  return `${game.bots[seats[0]]} (${seats.map((seat) => game.seats[seat]).join(" and ")})`;
}

function sumOver(values, seats) {
  return Number(seats.reduce((sum, seat) => sum + values[seat], 0).toPrecision(15));
}

function outcome() {
  const shares = game.sides.map((seats) => sumOver(game.scores, seats));
  const winners = game.sides.filter((_, index) => shares[index] === Math.max(...shares));
  const level = game.sides.length === 1 ? "It is over" : game.faults.length ? "Nobody won" : "A draw";
  const verdict = winners.length === shares.length ? level : `${winners.map(teamName).join(" and ")} won`;
  const offenders = game.faults.map((fault) => side(fault.seat)).join(" and ");
  return offenders ? `${verdict}, after a fault by ${offenders}.` : `${verdict} (${game.ending}).`;
}

function chanceAfter(made) {
  return game.chanceAt[made] ? `Chance gives ${game.chanceAt[made].join(", ")}.` : "";
}

// The first frame in which so many moves have been made.
function frameOf(made) {
  const found = stops.findIndex((stop) => stop >= (made || 0));
  return found < 0 ? stops.length - 1 : found;
}

// What a seat is not told stays hidden in its view.
function moveAsSeen(index) {
  const seat = byId("viewer").selectedIndex - 1;
  return game.secretMoves && seat >= 0 && seat !== game.movers[index] ? "a hidden move" : game.moves[index];
}

function spellMove(index) {
  const mover = game.movers[index];
  if (index < game.opening) return `the opening plays ${moveAsSeen(index)} for ${game.seats[mover]}; no bot chose it`;
  if (game.times[index] === null) return `a stand-in plays ${moveAsSeen(index)} for ${side(mover)}`;
  return `${side(mover)} plays ${moveAsSeen(index)}`;
}

// Shapes come from the game's Drawing, which escapes its text and knows no bot's name.
function showPicture(shapes) {
  byId("picture").innerHTML = shapes.join("");
  for (const label of byId("picture").querySelectorAll("text")) {
    const named = (seat, number) => (number in game.bots ? `${seat}: ${game.bots[number].replace(/(?<=^.{24}).+/u, "…")}` : seat);
    label.textContent = label.textContent.replace(/^Seat (\d+)(?=,|$)/, named);
  }
}

// What the last move changed is marked.
function showText(lines, before) {
  const text = byId("text");
  const marked = lines.flatMap((line, row) => {
    const old = before[row];
    if (old === line || old?.length !== line.length || line.length > 200) return ["\n", line];
    return ["\n", ...line.split("").map((mark, at) => (mark === old[at] ? mark : element("mark", mark)))];
  });
  text.replaceChildren(...marked.slice(1));
}

function fitText() {
  let [columns, rows] = [1, 1];
  for (const at of [0, stops.length >> 1, stops.length - 1]) {
    const lines = partsAt(byId("viewer").selectedIndex, at);
    rows = Math.max(rows, lines.length);
    columns = lines.reduce((most, line) => Math.max(most, line.length), columns);
  }
  const text = byId("text");
  const fitting = Math.min((text.clientWidth - 24) / (0.62 * columns), (0.47 * innerHeight - 24) / (1.25 * rows));
  text.style.fontSize = `${Math.max(12, Math.min(columns > 12 ? 28 : 56, fitting))}px`;
  text.style.height = `calc(${1.25 * rows}em + 24px)`;
}

// Both lines are from the first seat's side, on a scale that leaves room for small leads.
function showGraph() {
  const known = Object.entries(game.evaluations);
  byId("evaluations").hidden = !known.length;
  const x = (made) => 26 + (370 * made) / Math.max(1, game.moves.length);
  const y = (centipawns) => 55 - 50 * Math.tanh(centipawns / 500);
  const rules = [300, 0, -300].map(
    (score) => `<path d="M26 ${y(score)}H396" class="rule"/><text x="0" y="${y(score) + 4}">${score > 0 ? "+" : ""}${score / 100}</text>`,
  );
  const lines = [0, 1].map((seat) => {
    const own = known.filter(([ply]) => game.movers[ply] === seat);
    return `<polyline class="seat${seat}" points="${own.map(([ply, score]) => [x(+ply + 1), y(seat ? -score : score)]).join(" ")}"/>`;
  });
  byId("graph").innerHTML = [...rules, ...lines, '<path id="cursor" class="cursor" d="M0 0V110"/>'].join("");
  byId("graph").onclick = (event) => step(frameOf(Math.round((((400 * event.offsetX) / byId("graph").clientWidth - 26) / 370) * game.moves.length)));
  game.cursorAt = x;
  const keys = game.bots.slice(0, 2).map((bot, seat) => element("span", `${seat ? "┅" : "━"} ${bot} `, `seat${seat}`));
  byId("graph-key").replaceChildren(...keys, element("span", `In pawns; up favours ${game.seats[0]}.`, "muted"));
}

function show(wanted) {
  frame = Math.max(0, Math.min(stops.length - 1, wanted));
  const viewer = byId("viewer").selectedIndex;
  const parts = partsAt(viewer, frame);
  if (game.size) showPicture(parts);
  else showText(parts, frame ? partsAt(viewer, frame - 1) : []);
  byId("scrub").value = frame;
  byId("cursor").setAttribute("transform", `translate(${game.cursorAt(stops[frame])})`);
  const made = Array.from({ length: stops[frame] - (stops[frame - 1] ?? 0) }, (_, index) => stops[frame - 1] + index);
  const [status, list, word] = [byId("status"), byId("moves"), game.stops ? "Turn" : "Move"];
  status.textContent = frame ? `${word} ${frame} of ${stops.length - 1}: ${made.map(spellMove).join("; ")}.` : "The start.";
  for (const index of made) if (game.infos[index]) status.append(element("span", ` ${game.infos[index]}`, "muted"));
  status.append(` ${chanceAfter(stops[frame])}`);
  for (const fault of game.faults) {
    if (fault.ply === stops[frame]) status.append(element("span", ` Next, ${game.bots[fault.seat]} makes its fault: ${fault.kind}.`, "fault"));
  }
  if (frame === stops.length - 1) status.append(" ", element("strong", outcome()));
  list.querySelectorAll("[aria-current]").forEach((item) => item.removeAttribute("aria-current"));
  made.forEach((index) => list.children[index].setAttribute("aria-current", "step"));
  list.scrollTop = frame ? list.children[made[0]].offsetTop - list.clientHeight / 2 : 0;
  byId("permalink").href = address();
  byId("link").hidden = true;
  byId("copied").textContent = "";
  updateAddress();
}

function showViewer() {
  const items = document.createDocumentFragment();
  game.moves.forEach((_, index) => items.append(moveItem(index)));
  byId("moves").replaceChildren(items);
  if (!game.size) fitText();
  show(frame);
}

async function offerLink(event) {
  event.preventDefault();
  Object.assign(byId("link"), { value: byId("permalink").href, hidden: false }).select();
  byId("copied").textContent = "Copy it from here:";
  await navigator.clipboard?.writeText(byId("link").value).then(
    () => (byId("copied").textContent = "Copied."),
    () => {},
  );
}

function setPlaying(playing) {
  clearInterval(timer);
  byId("play").textContent = playing ? "Pause" : "Play";
  timer = playing && setInterval(() => (frame < stops.length - 1 ? show(frame + 1) : setPlaying(false)), STEP_MS);
}

function step(move) {
  setPlaying(false);
  show(move);
  byId("stage").scrollIntoView({ block: "nearest" });
}

function togglePlaying() {
  if (!timer && frame === stops.length - 1) show(0);
  setPlaying(!timer);
  byId("stage").scrollIntoView({ block: "nearest" });
}

function moveItem(index) {
  const item = document.createElement("li");
  const time = index < game.opening ? "opening" : game.times[index] === null ? "stand-in" : spellTime(game.times[index]);
  item.append(element("span", `${index + 1}.`, "muted"), element("span", game.seats[game.movers[index]]));
  item.append(element("strong", moveAsSeen(index)), element("span", time, "muted small"));
  if (game.infos[index]) item.append(element("span", game.infos[index], "info muted small lines"));
  if (chanceAfter(index + 1)) item.append(element("span", chanceAfter(index + 1), "chance muted small"));
  item.addEventListener("click", () => step(frameOf(index + 1)));
  return item;
}

function logCard([seat, log]) {
  const card = element("details", "", "card");
  card.append(element("summary", `Output of ${side(seat)}`), element("pre", log));
  return card;
}

function siblingLinks() {
  const deal = id.slice(0, id.lastIndexOf("-"));
  const others = game.sides.map((_, turn) => `${deal}-${turn + 1}`).filter((key) => key !== id && games.has(key));
  return others.map((key) => {
    const link = element("a", `Same deal, ${games.get(key).bots[0]} as ${game.seats[0]}`);
    return Object.assign(link, { href: `#game=${key}` });
  });
}

function sideItem(bot, seat) {
  const item = element("li", `${game.seats[seat]}${game.legend[seat] ? ` (${game.legend[seat]})` : ""}: `);
  item.append(element("strong", bot));
  return item;
}

function openGame(asked) {
  [game, keptFrames] = [games.get(id), []];
  stops = game.stops ?? game.views[0].map((_, made) => made);
  game.chanceAt ??= game.chance.reduce((all, [made, value]) => ((all[made] ??= []).push(value), all), {});
  byId("title").textContent = game.sides.map(([seat]) => game.bots[seat]).join(" v ");
  const figure = (seats) => (game.points ? sumOver(game.points, seats) / seats.length : sumOver(game.scores, seats));
  const scores = game.sides.map((seats) => `${game.bots[seats[0]]} ${Number(figure(seats).toFixed(4))}`);
  byId("result").replaceChildren(element("strong", outcome()), ` ${game.points ? "Points" : "Scores"}: ${scores.join(", ")}.`);
  for (const { seat, kind, detail } of game.faults) {
    byId("result").append(element("br", ""), element("span", `${kind}: `, "fault"), `${game.bots[seat]} ${detail}`);
  }
  byId("sides").replaceChildren(...game.bots.map(sideItem));
  byId("picture").toggleAttribute("hidden", !game.size);
  byId("text").hidden = Boolean(game.size);
  if (game.size) byId("picture").setAttribute("viewBox", `0 0 ${game.size.join(" ")}`);
  const viewers = ["Everyone", ...game.bots.map((_, seat) => side(seat))];
  byId("viewer").replaceChildren(...game.views.map((_, index) => new Option(viewers[index])));
  const viewer = asked.has("seat") ? Number(asked.get("seat")) + 1 : 0;
  byId("viewer").selectedIndex = game.views[viewer] ? viewer : 0;
  byId("viewers").hidden = game.views.length === 1;
  byId("scrub").max = stops.length - 1;
  byId("siblings").replaceChildren(...siblingLinks());
  byId("logs").replaceChildren(...Object.entries(game.logs).map(logCard));
  showGraph();
  frame = frameOf(asked.get("move") === "fault" ? game.faults[0]?.ply : parseInt(asked.get("move")));
  showViewer();
}

function showInstead(...message) {
  [byId("player").hidden, byId("missing").hidden] = [true, false];
  byId("title").textContent = "Replay";
  byId("missing").replaceChildren(...message);
}

function download(wanted, file) {
  const script = Object.assign(document.createElement("script"), { src: `replays-${file}.js` });
  script.onload = script.onerror = () => {
    if (wanted !== id) return;
    if (games.has(id)) return openFromAddress();
    const again = Object.assign(element("button", "Try again"), { onclick: () => location.reload() });
    showInstead("The replay could not be downloaded. The connection may be down, or the report may have just changed. ", again);
  };
  document.head.append(script);
}

async function askServer(wanted) {
  try {
    const answer = await fetch(`/replays/${encodeURIComponent(wanted)}`);
    const replays = await answer.json();
    if (!answer.ok) throw new Error(replays.error);
    receiveReplays(replays);
    if (id === wanted && games.has(id)) openFromAddress();
  } catch (error) {
    showInstead(`That game cannot be shown: ${error.message}`);
  }
}

function openFromAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const files = new Map(Object.entries(data.fileOf ?? {}));
  id = asked.get("game") ?? data.first ?? files.keys().next().value;
  setPlaying(false);
  addressTimer = clearTimeout(addressTimer);
  if (games.has(id)) {
    [byId("player").hidden, byId("missing").hidden] = [false, true];
    openGame(asked);
  } else if (files.has(id)) {
    download(id, files.get(id));
  } else if (data.live) {
    askServer(id);
  } else {
    const command = `arena replay OUT ${/^[\w-]+$/.test(id ?? "") ? id : "ID"} --html FILE`;
    showInstead("This report does not hold that game. The organiser can make its replay with ", element("code", command));
  }
}

const actions = {
  first: () => step(0),
  back: () => step(frame - 1),
  play: togglePlaying,
  next: () => step(frame + 1),
  last: () => step(Infinity),
};
const keys = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "next", End: "last" };
for (const [name, action] of Object.entries(actions)) byId(name).addEventListener("click", action);
byId("scrub").addEventListener("input", (event) => step(Number(event.target.value)));
byId("viewer").addEventListener("change", showViewer);
byId("permalink").addEventListener("click", offerLink);
addEventListener("keydown", (event) => {
  const ownUse = event.target.matches(event.key === " " ? "button, select, summary, #link" : "select, #link");
  if (data.embedded && !event.target.closest("#player, #title")) return;
  if (byId("player").hidden || ownUse || event.altKey || event.ctrlKey || event.metaKey || !keys[event.key]) return;
  event.preventDefault();
  actions[keys[event.key]]();
});
addEventListener("hashchange", openFromAddress);
// On a page with more than the player, a link to a game leads down to it.
addEventListener("click", (event) => {
  if (!data.embedded || !event.target.matches("a[href^='#game']:not(#permalink)")) return;
  event.preventDefault();
  history.replaceState(null, "", event.target.href);
  openFromAddress();
  byId("title").focus();
  byId("title").scrollIntoView();
});
if (data.replays) receiveReplays(data.replays);
openFromAddress();
