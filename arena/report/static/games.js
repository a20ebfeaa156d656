// This script lists a division's games, filtered by the address: #bot=KEY&against=KEY&result=lost.
// A bot is known by its index in `names` and `keys`. The index -1 means that no bot is chosen.
const listing = JSON.parse(document.getElementById("data").textContent);
const { names, keys, seats } = listing;
const filters = ["bot", "against", "result"].map((id) => document.getElementById(id));
const [botFilter, againstFilter, resultFilter] = filters;
const tableBody = document.querySelector("#games tbody");
const moreButton = document.getElementById("more");
const ROWS_AT_ONCE = 200;
const RESULTS = ["lost", "drawn", "won"]; // The data has these as -1, 0 and 1.
const RESULT_WORDS = { won: "Won", lost: "Lost", drawn: "Drawn" };

// A game's `bots`, `scores`, `results` and `faults` have an item for each side.
const games = listing.games.map((row) => {
  const [id, bots, scores, results, ending, plies, hasReplay, faults = []] = row;
  return { id, bots, scores, results, ending, plies, hasReplay, faults };
});
games.sort((a, b) => b.hasReplay - a.hasReplay);
let matchingGames = [];

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// Return "lost", "drawn" or "won" for a bot. If no bot is chosen, return the best side's result.
function resultFor(game, bot) {
  const results = game.results.filter((_, side) => bot < 0 || game.bots[side] === bot);
  return RESULTS[1 + Math.max(...results)];
}

// Say how a game went for a bot, or who won it if no bot is chosen.
function spellResult(game, bot) {
  const winners = new Set(game.bots.filter((_, side) => game.results[side] > 0));
  const winnerNames = [...winners].map((winner) => names[winner]).join(" and ");
  return bot < 0 && winnerNames ? `${winnerNames} won` : RESULT_WORDS[resultFor(game, bot)];
}

// Return a link to a game's replay, which opens at the fault if there was one.
function replayLink(game) {
  const href = `replay.html#game=${game.id}${game.faults.length ? "&move=fault" : ""}`;
  return Object.assign(element("a", "Replay"), { href, title: game.id });
}

// Return a line for each side that made a fault in a game.
function faultLines(game) {
  return game.faults.flatMap((kind, side) =>
    kind ? [element("div", `${names[game.bots[side]]}: ${kind}`, "fault small")] : [],
  );
}

// Return a line for each side of a game, with its bot and its score.
function sideLines(game) {
  return game.bots.map((bot, side) => {
    const score = game.scores[side] === null ? "none" : Number(game.scores[side].toFixed(2));
    const line = element("div", ` ${names[bot]} (${score})`);
    line.prepend(element("span", seats[side], "muted"));
    return line;
  });
}

function addRow(game) {
  const row = tableBody.insertRow();
  const addCell = (className, ...contents) => {
    Object.assign(row.insertCell(), { className }).append(...contents);
  };
  const result = spellResult(game, keys.indexOf(botFilter.value));
  addCell("name muted", game.hasReplay ? replayLink(game) : element("small", game.id, "wrap"));
  addCell("name wrap", element("strong", result), ...faultLines(game));
  addCell("name wrap", ...sideLines(game));
  addCell("name roomy", game.ending);
  addCell("roomy", listing.hasMoves ? Math.ceil(game.plies / listing.pliesInAMove) : "–");
}

// Add rows until the table shows `count` of the matching games, or all of them.
function showRows(count) {
  matchingGames.slice(tableBody.rows.length, count).forEach(addRow);
  moreButton.hidden = tableBody.rows.length >= matchingGames.length;
}

// Return whether a game passes the filters. `result` is one of RESULTS, "fault", or "" for any.
function passesFilters(game, bot, against, result) {
  if (bot >= 0 && !game.bots.includes(bot)) return false;
  // In a game of one side nobody has an opponent, so that filter is ignored.
  if (against >= 0 && seats.length > 1) {
    const opponents = game.bots.filter((_, side) => side !== game.bots.indexOf(bot));
    if (!opponents.includes(against)) return false;
  }
  if (result === "fault") {
    return game.faults.some((kind, side) => kind && (bot < 0 || game.bots[side] === bot));
  }
  return !result || resultFor(game, bot) === result;
}

// Set the filters from the address, and list the games that pass them.
function showFromAddress() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  for (const select of filters) {
    select.value = parameters.get(select.id);
    select.selectedIndex = Math.max(0, select.selectedIndex); // An unknown value selects nothing.
  }
  // Only a chosen bot can have won or lost.
  for (const option of resultFilter.options) {
    option.disabled = !botFilter.value && /won|lost/.test(option.value);
  }
  if (resultFilter.selectedOptions[0].disabled) resultFilter.value = "";
  const bot = keys.indexOf(botFilter.value);
  const against = keys.indexOf(againstFilter.value);
  matchingGames = games.filter((game) => passesFilters(game, bot, against, resultFilter.value));
  const count = matchingGames.length.toLocaleString("en");
  document.getElementById("count").textContent = `${count} listed`;
  tableBody.replaceChildren();
  showRows(history.state?.rows ?? ROWS_AT_ONCE);
  if (history.state) scrollTo(0, history.state.top);
}

for (const select of [botFilter, againstFilter]) {
  names.forEach((name, bot) => select.add(new Option(name, keys[bot])));
}
for (const select of filters) {
  select.addEventListener("change", () => {
    location.hash = new URLSearchParams(filters.map((filter) => [filter.id, filter.value]));
  });
}
moreButton.addEventListener("click", () => showRows(tableBody.rows.length + ROWS_AT_ONCE));
// The reader's place is saved, so that Back from a replay returns to the same row.
tableBody.addEventListener("click", (event) => {
  if (!event.target.matches("a")) return;
  history.replaceState({ rows: tableBody.rows.length, top: scrollY }, "");
});
addEventListener("hashchange", showFromAddress);
showFromAddress();
