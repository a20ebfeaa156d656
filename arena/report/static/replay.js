// Shows the game that the address names: #game=ID&move=N&seat=S.
// It knows no game's rules: each position arrives ready drawn.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const games = new Map();
const STEP_MS = 600;
const ADDRESS_MS = 400; // Safari allows 100 changes of address in 30 s.
const KEPT_EVERY = 50;
let id, game, ply, timer, addressTimer, keptFrames;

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
    const frame = game.views[viewer][at];
    parts = frame.flatMap((item) => (Array.isArray(item) ? parts.slice(item[0], item[0] + item[1]) : game.parts[item]));
    if (at % KEPT_EVERY === 0) kept[at / KEPT_EVERY] = parts;
  }
  return parts;
}

function address() {
  const seat = byId("viewer").selectedIndex - 1;
  return `#game=${id}&move=${ply}${seat >= 0 ? `&seat=${seat}` : ""}`;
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

function outcome() {
  const best = Math.max(...game.scores);
  const winners = game.scores.flatMap((score, seat) => (score === best ? side(seat) : []));
  const verdict = winners.length === game.scores.length ? "A draw" : `${winners.join(" and ")} won`;
  return game.fault ? `${verdict}, after a fault by ${side(game.fault.seat)}.` : `${verdict} (${game.ending}).`;
}

// What a seat is not told stays hidden in its view.
function moveAsSeen(index) {
  const seat = byId("viewer").selectedIndex - 1;
  return game.secretMoves && seat >= 0 && seat !== game.movers[index] ? "a hidden move" : game.moves[index];
}

function spellMove(index) {
  const mover = game.movers[index];
  if (index < game.opening) return `the opening plays ${moveAsSeen(index)} for ${game.seats[mover]}; no bot chose it`;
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
  for (const at of [0, game.moves.length >> 1, game.moves.length]) {
    const lines = partsAt(byId("viewer").selectedIndex, at);
    rows = Math.max(rows, lines.length);
    columns = lines.reduce((most, line) => Math.max(most, line.length), columns);
  }
  const text = byId("text");
  const fitting = Math.min((text.clientWidth - 24) / (0.62 * columns), (0.47 * innerHeight - 24) / (1.25 * rows));
  text.style.fontSize = `${Math.max(12, Math.min(columns > 12 ? 28 : 56, fitting))}px`;
  text.style.height = `calc(${1.25 * rows}em + 24px)`;
}

function show(move) {
  ply = Math.max(0, Math.min(game.moves.length, move));
  const viewer = byId("viewer").selectedIndex;
  const parts = partsAt(viewer, ply);
  if (game.size) showPicture(parts);
  else showText(parts, ply ? partsAt(viewer, ply - 1) : []);
  byId("scrub").value = ply;
  const status = byId("status");
  status.textContent = ply ? `Move ${ply} of ${game.moves.length}: ${spellMove(ply - 1)}.` : `The start, before ${game.moves.length} moves.`;
  if (game.infos[ply - 1]) status.append(element("span", ` ${game.infos[ply - 1]}`, "muted"));
  if (ply === game.moves.length) status.append(" ", element("strong", outcome()));
  const list = byId("moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = list.children[ply - 1];
  current?.setAttribute("aria-current", "step");
  list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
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
  show(ply);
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
  timer = playing && setInterval(() => (ply < game.moves.length ? show(ply + 1) : setPlaying(false)), STEP_MS);
}

function step(move) {
  setPlaying(false);
  show(move);
  byId("stage").scrollIntoView({ block: "nearest" });
}

function togglePlaying() {
  if (!timer && ply === game.moves.length) show(0);
  setPlaying(!timer);
  byId("stage").scrollIntoView({ block: "nearest" });
}

function moveItem(index) {
  const item = document.createElement("li");
  const time = index < game.opening ? "opening" : spellTime(game.times[index]);
  item.append(element("span", `${index + 1}.`, "muted"), element("span", game.seats[game.movers[index]]));
  item.append(element("strong", moveAsSeen(index)), element("span", time, "muted small"));
  if (game.infos[index]) item.append(element("span", game.infos[index], "info muted small lines"));
  item.addEventListener("click", () => step(index + 1));
  return item;
}

function logCard([seat, log]) {
  const card = element("details", "", "card");
  card.append(element("summary", `Output of ${side(seat)}`), element("pre", log));
  return card;
}

function siblingLinks() {
  const deal = id.slice(0, id.lastIndexOf("-"));
  const others = game.bots.map((_, turn) => `${deal}-${turn + 1}`).filter((key) => key !== id && games.has(key));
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
  byId("title").textContent = game.bots.join(" v ");
  const scores = game.bots.map((bot, seat) => `${bot} ${Number(game.scores[seat].toPrecision(4))}`);
  byId("result").replaceChildren(element("strong", outcome()), ` Scores: ${scores.join(", ")}.`);
  if (game.fault) {
    const { seat, kind, detail } = game.fault;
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
  byId("scrub").max = game.moves.length;
  byId("siblings").replaceChildren(...siblingLinks());
  byId("logs").replaceChildren(...Object.entries(game.logs).map(logCard));
  ply = parseInt(asked.get("move")) || 0;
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
  } else {
    const command = `arena replay OUT ${/^[\w-]+$/.test(id ?? "") ? id : "ID"} --html FILE`;
    showInstead("This report does not hold that game. The organiser can make its replay with ", element("code", command));
  }
}

const actions = {
  first: () => step(0),
  back: () => step(ply - 1),
  play: togglePlaying,
  next: () => step(ply + 1),
  last: () => step(Infinity),
};
const keys = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "next", End: "last" };
for (const [name, action] of Object.entries(actions)) byId(name).addEventListener("click", action);
byId("scrub").addEventListener("input", (event) => step(Number(event.target.value)));
byId("viewer").addEventListener("change", showViewer);
byId("permalink").addEventListener("click", offerLink);
addEventListener("keydown", (event) => {
  const ownUse = event.target.matches(event.key === " " ? "button, select, summary, #link" : "select, #link");
  if (byId("player").hidden || ownUse || event.altKey || event.ctrlKey || event.metaKey || !keys[event.key]) return;
  event.preventDefault();
  actions[keys[event.key]]();
});
addEventListener("hashchange", openFromAddress);
if (data.replays) receiveReplays(data.replays);
openFromAddress();
