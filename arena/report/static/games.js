// The list of a division's games, filtered by the address: #bot=KEY&against=KEY.
const { names, keys, games } = JSON.parse(document.getElementById("data").textContent);
const filters = ["bot", "against"].map((id) => document.getElementById(id));
const body = document.querySelector("#games tbody");
const more = document.getElementById("more");
const PAGE = 200;
let matching = [];

function addRow([id, bots, scores, ending, moves, hasReplay]) {
  const row = body.insertRow();
  const addCell = (content, className = "name") =>
    Object.assign(row.insertCell(), { className }).append(content);
  const link = Object.assign(document.createElement("a"), { href: `replay.html#game=${id}`, title: id });
  link.textContent = "Replay";
  addCell(hasReplay ? link : id, "name muted");
  const best = Math.max(...scores);
  bots.forEach((bot, seat) => {
    const won = scores[seat] === best && scores.some((score) => score < best);
    const label = document.createElement(won ? "strong" : "span");
    label.textContent = `${names[bot]} (${Number(scores[seat].toFixed(2))})`;
    addCell(label);
  });
  addCell(ending, ending === "fault" ? "name fault" : "name");
  addCell(moves, "");
}

function showMore() {
  matching.slice(body.rows.length, body.rows.length + PAGE).forEach(addRow);
  more.hidden = body.rows.length >= matching.length;
}

function showFromAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  filters.forEach((select) => (select.value = keys.includes(asked.get(select.id)) ? asked.get(select.id) : ""));
  const wanted = filters.filter((select) => select.value).map((select) => keys.indexOf(select.value));
  matching = games.filter((game) => wanted.every((bot) => game[1].includes(bot)));
  matching.sort((a, b) => b[5] - a[5]); // Games that can be replayed come first.
  document.getElementById("count").textContent = `${matching.length.toLocaleString("en")} listed`;
  body.replaceChildren();
  showMore();
}

for (const select of filters) {
  names.forEach((name, bot) => select.add(new Option(name, keys[bot])));
  select.addEventListener("change", () => {
    location.hash = new URLSearchParams(filters.map((one) => [one.id, one.value]));
  });
}
more.addEventListener("click", showMore);
addEventListener("hashchange", showFromAddress);
showFromAddress();
