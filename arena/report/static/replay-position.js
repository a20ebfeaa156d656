// This script shows a replay's position, as a picture or as text.
const TEXT_PADDING = 24; // The padding around a position in text, in pixels.
const LINE_HEIGHT = 1.25; // The height of a line of that text, in ems.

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

// Return the width and height of a frame's picture, or nothing if the frame is text.
// Only a hosted game has `sizes`, since it may show both kinds.
function sizeOfFrame(index) {
  return game.sizes ? game.sizes[index] : game.size;
}

// Return the first frame that has a position, or -1. A hosted game may show one late, or never.
function firstPosition() {
  return game.views[0].findIndex((items) => items.length);
}

// Show the position of the present frame.
function showPosition() {
  const size = sizeOfFrame(frame);
  const parts = partsAt(chosenViewer(), frame);
  byId("picture").toggleAttribute("hidden", !size);
  byId("text").hidden = Boolean(size) || firstPosition() < 0;
  if (size) {
    byId("picture").setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    showPicture(parts);
  } else if (game.sizes && frame < firstPosition()) {
    const link = element("button", "Go to the first position");
    link.onclick = () => stepTo(firstPosition());
    byId("text").replaceChildren(link);
  } else {
    showText(parts, frame ? partsAt(chosenViewer(), frame - 1) : []);
  }
}

// Size the box and the font of a position in text, so that the first, middle and last frames fit.
function fitText() {
  let columns = 1;
  let rows = 1;
  const first = firstPosition();
  const isText = (index) => index >= first && !sizeOfFrame(index);
  const texts = [...movesMadeAt.keys()].filter(isText);
  byId("text").style.height = "";
  if (!texts.length) return;
  for (const sample of [texts[0], texts[Math.floor(texts.length / 2)], texts.at(-1)]) {
    const lines = partsAt(chosenViewer(), sample);
    rows = Math.max(rows, lines.length);
    columns = lines.reduce((longest, line) => Math.max(longest, line.length), columns);
  }
  const box = byId("text");
  box.hidden = false; // It has no width otherwise.
  // A character is 0.62 em wide, and the box may take a little under half of the window's height.
  const sizeForWidth = (box.clientWidth - TEXT_PADDING) / (0.62 * columns);
  const sizeForHeight = (0.47 * innerHeight - TEXT_PADDING) / (LINE_HEIGHT * rows);
  const largestSize = columns > 12 ? 28 : 56;
  box.style.fontSize = `${Math.max(12, Math.min(largestSize, sizeForWidth, sizeForHeight))}px`;
  box.style.height = `calc(${LINE_HEIGHT * rows}em + ${TEXT_PADDING}px)`;
}
