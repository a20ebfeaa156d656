// What every page does: sortable tables, the head-to-head map's keys, and the skip link.

function compareCells(a, b) {
  const number = (cell) => Number(cell.dataset.sort ?? cell.textContent.replace(/[^\d.-]/g, ""));
  return a.matches(".name") ? a.textContent.localeCompare(b.textContent) : number(a) - number(b);
}

function makeSortable(table) {
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const ascending = heading.getAttribute("aria-sort") !== "ascending";
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      const rows = [...table.tBodies[0].rows];
      rows.sort((a, b) => (ascending ? 1 : -1) * compareCells(a.cells[column], b.cells[column]));
      table.tBodies[0].append(...rows);
      table.classList.toggle("reordered", column > 0 || !ascending);
    });
  });
}

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
function addArrowKeys(table) {
  table.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [down, right] = ARROWS[event.key];
    let cell = event.target.closest("td");
    do cell = table.rows[cell.parentNode.rowIndex + down]?.cells[cell.cellIndex + right];
    while (cell && !cell.querySelector("a"));
    cell?.querySelector("a").focus();
  });
  table.addEventListener("focusin", (event) => {
    table.querySelector("[tabindex='0']").tabIndex = -1;
    event.target.tabIndex = 0;
  });
}

function enhance(part) {
  part.querySelectorAll("table.sortable").forEach(makeSortable);
  part.querySelectorAll("table.heat").forEach(addArrowKeys);
}
enhance(document);

// On some pages the address holds the game or the filter, so it must not change.
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  document.getElementById("main").focus();
});
