// The list of a division's games, filtered by the address: #bot=KEY&against=KEY&result=lost.
const { names, keys, seats, games } = JSON.parse(document.getElementById("data").textContent);
const filters = ["bot", "against", "result"].map((id) => document.getElementById(id));
const [botFilter, againstFilter, resultFilter] = filters;
const body = document.querySelector("#games tbody");
const more = document.getElementById("more");
const PAGE = 200;
const all = games.map(([id, bots, scores, ending, moves, hasReplay, fault, offender]) => {
  const best = Math.max(...scores);
  const winners = scores.some((score) => score < best) ? bots.filter((_, seat) => scores[seat] === best) : [];
  return { id, bots, scores, ending, moves, hasReplay, fault, offender: bots[offender], winners };
});
all.sort((a, b) => b.hasReplay - a.hasReplay);
let matching = [];

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function resultFor(game, bot) {
  return !game.winners.length ? "drawn" : game.winners.includes(bot) ? "won" : "lost";
}

function addRow(game) {
  const row = body.insertRow();
  const addCell = (className, ...contents) => Object.assign(row.insertCell(), { className }).append(...contents);
  const link = element("a", "Replay");
  Object.assign(link, { href: `replay.html#game=${game.id}${game.fault ? `&move=${game.moves}` : ""}`, title: game.id });
  addCell("name muted", game.hasReplay ? link : element("small", game.id, "wrap"));
  const bot = keys.indexOf(botFilter.value);
  const winners = [...new Set(game.winners)].map((one) => names[one]).join(" and ");
  const words = { won: "Won", lost: "Lost", drawn: "Drawn" };
  const result = bot >= 0 ? words[resultFor(game, bot)] : winners ? `${winners} won` : "Drawn";
  const fault = game.fault ? [element("div", `${names[game.offender]}: ${game.fault}`, "fault small")] : [];
  addCell("name wrap", element("strong", result), ...fault);
  const seated = game.bots.map((one, seat) => {
    const line = element("div", ` ${names[one]} (${Number(game.scores[seat].toFixed(2))})`);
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
  if ((bot >= 0 && others.length === game.bots.length) || (against >= 0 && !others.includes(against))) return false;
  if (result === "fault") return game.fault && (bot < 0 || game.offender === bot);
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
