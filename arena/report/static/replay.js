// This script replays the game that the address names: #game=ID&move=N&seat=S.
//
// It knows no game's rules, because each position arrives ready drawn. It opens the game and works
// the controls. The other scripts whose names start with "replay-" fill in the parts of the page.
const STEP_MS = 600;
const ADDRESS_MS = 400; // Safari allows 100 changes of address in 30 s.

let playTimer;
let addressTimer;

// --- The address ---

// Return the address that leads to the game, the move and the seat that are shown.
function currentAddress() {
  let address = `#game=${gameId}&move=${movesMadeAt[frame]}`;
  // A hosted game may show several positions with no move between them.
  const further = frame - frameAfter(movesMadeAt[frame]);
  if (further) address += `&further=${further}`;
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

// Show a frame, or the nearest one that the game has, and bring the rest of the page into line.
function showFrame(wantedFrame) {
  frame = Math.max(0, Math.min(lastFrame(), wantedFrame));
  showPosition();
  byId("scrub").value = frame;
  byId("cursor").setAttribute("transform", `translate(${graphX(movesMadeAt[frame])})`);
  const plies = pliesOfFrame(frame);
  showStatus(plies);
  showReasoning(plies);
  highlightMoves(plies);
  byId("permalink").href = currentAddress();
  byId("link").hidden = true;
  byId("copied").textContent = "";
  updateAddressSoon();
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

// Show the list of moves and the position as the chosen viewer sees them.
function showView() {
  showMoves();
  fitText();
  showFrame(frame);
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
  // A game has `stops` unless each frame follows exactly one move.
  movesMadeAt = game.stops ?? game.views[0].map((_, index) => index);
  game.chanceAfter ??= groupChance(game.chance);
  byId("title").textContent = game.sides.map(([seat]) => game.bots[seat]).join(" v ");
  showResult();
  showIdAndDownload();
  byId("raw-choice").hidden = !Object.keys(game.infos).length;
  byId("reasoning").hidden = !game.reasoning;
  byId("shortened").hidden = !game.isShortened;
  byId("shortened").lastChild.textContent = `arena replay OUT ${gameId} --html FILE`;
  byId("sides").replaceChildren(...game.bots.map(seatItem));
  byId("replay").classList.toggle("no-positions", firstPosition() < 0);
  byId("controls").hidden = !lastFrame() && Boolean(game.sizes);
  showAttached();
  offerViewers(parameters);
  byId("scrub").max = lastFrame();
  byId("siblings").replaceChildren(...sameDealLinks());
  byId("logs").replaceChildren(...Object.entries(game.logs).map(logCard));
  showGraph();
  const move = parameters.get("move");
  frame = frameAfter(move === "fault" ? game.faults[0]?.ply : parseInt(move));
  frame += parseInt(parameters.get("further")) || 0;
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
  } else if (data.trouble) {
    showMissing(`This report does not hold that game. The game could not show it: ${data.trouble}`);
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

// Return whether a key is meant for the player, and not for the focused element or the page.
function isKeyForPlayer({ key, target }) {
  // The arrows step whatever was clicked last. A menu still has up and down.
  if (key.startsWith("Arrow")) {
    const { top, bottom } = byId("player").getBoundingClientRect();
    return !data.embedded || (bottom > 0 && top < innerHeight);
  }
  // An embedded player is one part of a longer page, whose reader may want to scroll.
  if (data.embedded && !target.closest("#player, #title")) return false;
  if (target.matches("#reasoning")) return false; // The keys scroll a long note.
  return !target.matches(key === " " ? "button, select, summary, #link, #raw" : "select, #link");
}

// Press the button that a key stands for.
function handleKey(event) {
  if (!KEYS[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  if (byId("player").hidden || !isKeyForPlayer(event)) return;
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
byId("raw").addEventListener("change", showView);
byId("permalink").addEventListener("click", copyLink);
addEventListener("keydown", handleKey);
addEventListener("click", followLinkToGame);
addEventListener("hashchange", openFromAddress);
if (data.replays) receiveReplays(data.replays);
openFromAddress();
