// This script holds the replays, and decodes their frames.
//
// A frame is one position, as a list of parts: SVG shapes, or lines of text. A view is a game's
// frames as one viewer sees them. Viewer 0 sees everything, and viewer n + 1 is seat n. A ply is
// the index of a move, from 0.
//
// A page that is opened from a disk may not load modules, so the replay's scripts share one scope.
// This one comes first, and replay.js comes last.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const games = new Map(); // The replays that have arrived, by the game's id.
const CHECKPOINT_EVERY = 50;

let gameId; // The id that the address names.
let game; // The replay that is open.
let movesMadeAt; // The number of moves that have been made in each frame.
let frame; // The index of the frame that is shown.
let checkpoints; // Each viewer's decoded frames, at intervals of CHECKPOINT_EVERY.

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

function lastFrame() {
  return movesMadeAt.length - 1;
}

// Return the first frame in which so many moves have been made. What is no number counts as 0.
function frameAfter(moveCount) {
  const index = movesMadeAt.findIndex((made) => made >= (moveCount || 0));
  return index < 0 ? lastFrame() : index;
}

// Return the plies that lead to a frame from the one before.
function pliesOfFrame(index) {
  const first = movesMadeAt[index - 1] ?? 0;
  return Array.from({ length: movesMadeAt[index] - first }, (_, offset) => first + offset);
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
