// The list of a division's games, filtered by the address: #bot=KEY&against=KEY&result=lost.
const { names, keys, seats, games } = JSON.parse(document.getElementById("data").textContent);
const filters = ["bot", "against", "result"].map((id) => document.getElementById(id));
const [botFilter, againstFilter, resultFilter] = filters;
const body = document.querySelector("#games tbody");
const more = document.getElementById("more");
const PAGE = 200;
const all = games.map(([id, bots, scores, results, ending, moves, hasReplay, faults = []]) => (
  { id, bots, scores, results, ending, moves, hasReplay, faults }
));
const RESULTS = ["lost", "drawn", "won"];
all.sort((a, b) => b.hasReplay - a.hasReplay);
let matching = [];

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function resultFor(game, bot) {
  return RESULTS[1 + Math.max(...game.results.filter((_, side) => bot < 0 || game.bots[side] === bot))];
}

function addRow(game) {
  const row = body.insertRow();
  const addCell = (className, ...contents) => Object.assign(row.insertCell(), { className }).append(...contents);
  const link = element("a", "Replay");
  Object.assign(link, { href: `replay.html#game=${game.id}${game.faults.length ? "&move=fault" : ""}`, title: game.id });
  addCell("name muted", game.hasReplay ? link : element("small", game.id, "wrap"));
  const bot = keys.indexOf(botFilter.value);
  const winners = [...new Set(game.bots.filter((_, side) => game.results[side] > 0))].map((one) => names[one]).join(" and ");
  const words = { won: "Won", lost: "Lost", drawn: "Drawn" };
  const result = bot < 0 && winners ? `${winners} won` : words[resultFor(game, bot)];
  const fault = game.faults.flatMap((kind, side) => (kind ? element("div", `${names[game.bots[side]]}: ${kind}`, "fault small") : []));
  addCell("name wrap", element("strong", result), ...fault);
  const seated = game.bots.map((one, seat) => {
    const line = element("div", ` ${names[one]} (${game.scores[seat] === null ? "none" : Number(game.scores[seat].toFixed(2))})`);
    line.prepend(element("span", seats[seat], "muted"));
    return line;
  });
  addCell("name wrap", ...seated);
  addCell("name roomy", game.ending);
  addCell("roomy", game.moves);
}

function showRows(count) {
  matching.slice(body.rows.length, count).forEach(addRow);
  more.hidden = body.rows.length >= matching.length;
}

function matches(game, bot, against, result) {
  const others = game.bots.filter((_, seat) => seat !== game.bots.indexOf(bot));
  // With one side nobody meets, so the other bot is no filter.
  if ((bot >= 0 && others.length === game.bots.length) || (against >= 0 && seats.length > 1 && !others.includes(against))) return false;
  if (result === "fault") return game.faults.some((kind, side) => kind && (bot < 0 || game.bots[side] === bot));
  return !result || resultFor(game, bot) === result;
}

function showFromAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  for (const select of filters) {
    select.value = asked.get(select.id);
    select.selectedIndex = Math.max(0, select.selectedIndex);
  }
  // Only a chosen bot can have won or lost.
  for (const option of resultFilter.options) option.disabled = !botFilter.value && /won|lost/.test(option.value);
  if (resultFilter.selectedOptions[0].disabled) resultFilter.value = "";
  const [bot, against] = [botFilter, againstFilter].map((select) => keys.indexOf(select.value));
  matching = all.filter((game) => matches(game, bot, against, resultFilter.value));
  document.getElementById("count").textContent = `${matching.length.toLocaleString("en")} listed`;
  body.replaceChildren();
  showRows(history.state?.rows ?? PAGE);
  if (history.state) scrollTo(0, history.state.top);
}

for (const select of [botFilter, againstFilter]) names.forEach((name, bot) => select.add(new Option(name, keys[bot])));
for (const select of filters) {
  select.addEventListener("change", () => {
    location.hash = new URLSearchParams(filters.map((one) => [one.id, one.value]));
  });
}
more.addEventListener("click", () => showRows(body.rows.length + PAGE));
// So that Back from a replay returns to the same row.
body.addEventListener("click", (event) => {
  if (event.target.matches("a")) history.replaceState({ rows: body.rows.length, top: scrollY }, "");
});
addEventListener("hashchange", showFromAddress);
showFromAddress();
