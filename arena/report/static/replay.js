// Shows the game that the address names: #game=ID&move=N&seat=S.
// It knows no game's rules: each position arrives ready drawn.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const games = new Map();
const STEP_MS = 600;
let id, game, ply, timer;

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
function partsAt(frames, last) {
  let parts = [];
  for (const frame of frames.slice(0, last + 1)) {
    parts = frame.flatMap((item) => (Array.isArray(item) ? parts.slice(item[0], item[0] + item[1]) : game.parts[item]));
  }
  return parts;
}

function address(gameId, move) {
  const seat = byId("viewer").selectedIndex - 1;
  return `#game=${gameId}&move=${move}${seat >= 0 ? `&seat=${seat}` : ""}`;
}

function show(move) {
  ply = Math.max(0, Math.min(game.moves.length, move));
  const parts = partsAt(game.views[byId("viewer").selectedIndex], ply);
  // Shapes come from the game's Drawing, which escapes its text. Nothing of a bot's is in them.
  if (game.size) byId("picture").innerHTML = parts.join("");
  else byId("text").textContent = parts.join("\n");
  byId("scrub").value = ply;
  const mover = game.movers[ply - 1];
  byId("status").textContent = ply
    ? `Move ${ply} of ${game.moves.length}: ${game.seats[mover]} (${game.bots[mover]}) plays ${game.moves[ply - 1]}.`
    : `The start. ${game.moves.length} moves follow.`;
  if (game.infos[ply - 1]) byId("status").append(element("span", ` ${game.infos[ply - 1]}`, "muted"));
  const list = byId("moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = list.children[ply - 1];
  current?.setAttribute("aria-current", "step");
  list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
  byId("permalink").href = address(id, ply);
  history.replaceState(null, "", address(id, ply));
}

function setPlaying(playing) {
  clearInterval(timer);
  byId("play").textContent = playing ? "Pause" : "Play";
  timer = playing && setInterval(() => (ply < game.moves.length ? show(ply + 1) : setPlaying(false)), STEP_MS);
}

function step(move) {
  setPlaying(false);
  show(move);
}

function togglePlaying() {
  if (!timer && ply === game.moves.length) show(0);
  setPlaying(!timer);
}

function moveItem(move, index) {
  const item = document.createElement("li");
  const time = index < game.opening ? "opening" : spellTime(game.times[index]);
  item.append(element("span", `${index + 1}.`, "muted"), element("span", game.seats[game.movers[index]]));
  item.append(element("strong", move), element("span", time, "muted small"));
  if (game.infos[index]) item.append(element("span", game.infos[index], "info muted small lines"));
  item.addEventListener("click", () => step(index + 1));
  return item;
}

function logCard([seat, log]) {
  const card = element("details", "", "card");
  card.append(element("summary", `Output of ${game.bots[seat]} (${game.seats[seat]})`), element("pre", log));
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

function openGame(asked) {
  game = games.get(id);
  byId("title").textContent = game.bots.join(" v ");
  const scores = game.bots.map((bot, seat) => `${game.seats[seat]}, ${bot}: ${Number(game.scores[seat].toFixed(2))}`);
  byId("result").textContent = `${scores.join(" · ")} · Ending: ${game.ending}`;
  if (game.fault) {
    const { seat, kind, detail } = game.fault;
    byId("result").append(element("br", ""), element("span", `${kind}: `, "fault"), `${game.bots[seat]} ${detail}`);
  }
  byId("picture").toggleAttribute("hidden", !game.size);
  byId("text").hidden = Boolean(game.size);
  if (game.size) byId("picture").setAttribute("viewBox", `0 0 ${game.size.join(" ")}`);
  const viewers = ["Everyone", ...game.bots.map((bot, seat) => `${game.seats[seat]} (${bot})`)];
  byId("viewer").replaceChildren(...game.views.map((_, index) => new Option(viewers[index])));
  const viewer = asked.has("seat") ? Number(asked.get("seat")) + 1 : 0;
  byId("viewer").selectedIndex = game.views[viewer] ? viewer : 0;
  byId("viewers").hidden = game.views.length === 1;
  byId("scrub").max = game.moves.length;
  byId("moves").replaceChildren(...game.moves.map(moveItem));
  byId("siblings").replaceChildren(...siblingLinks());
  byId("logs").replaceChildren(...Object.entries(game.logs).map(logCard));
  show(parseInt(asked.get("move")) || 0);
}

function openFromAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const files = new Map(Object.entries(data.fileOf ?? {}));
  id = asked.get("game") ?? data.first ?? files.keys().next().value;
  setPlaying(false);
  if (!games.has(id) && files.has(id)) {
    const wanted = id;
    const script = Object.assign(document.createElement("script"), { src: `replays-${files.get(id)}.js` });
    script.onload = script.onerror = () => {
      if (!games.has(wanted)) delete data.fileOf[wanted]; // The report was rewritten meanwhile.
      openFromAddress();
    };
    document.head.append(script);
    return;
  }
  byId("player").hidden = !games.has(id);
  byId("missing").hidden = games.has(id);
  if (games.has(id)) return openGame(asked);
  byId("title").textContent = "Replay";
  byId("missing").replaceChildren(
    "This report does not hold that game. The organiser can make its replay with ",
    element("code", `arena replay OUT ${/^[\w-]+$/.test(id ?? "") ? id : "ID"} --html FILE`),
  );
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
byId("viewer").addEventListener("change", () => show(ply));
addEventListener("keydown", (event) => {
  const ownUse = event.target.matches(event.key === " " ? "button, select, summary" : "select");
  if (byId("player").hidden || ownUse || event.altKey || event.ctrlKey || event.metaKey || !keys[event.key]) return;
  event.preventDefault();
  actions[keys[event.key]]();
});
addEventListener("hashchange", openFromAddress);
if (data.replays) receiveReplays(data.replays);
openFromAddress();
