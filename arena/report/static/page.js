// This script runs on every page. It sorts tables, lets the arrow keys move around the
// head-to-head map, keeps the focus in view, and works the link that skips to the main content.

// Compare two cells of a column: names in alphabetical order, and all else as numbers.
function compareCells(a, b) {
  const number = (cell) => Number(cell.dataset.sort ?? cell.textContent.replace(/[^\d.-]/g, ""));
  return a.matches(".name") ? a.textContent.localeCompare(b.textContent) : number(a) - number(b);
}

// Make each heading of a table a button that sorts by its column, and reverses at a second click.
function makeSortable(table) {
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const ascending = heading.getAttribute("aria-sort") !== "ascending";
      headings.forEach((cell) => cell.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      const rows = [...table.tBodies[0].rows];
      rows.sort((a, b) => (ascending ? 1 : -1) * compareCells(a.cells[column], b.cells[column]));
      table.tBodies[0].append(...rows);
      table.classList.toggle("reordered", column > 0 || !ascending);
    });
  });
}

// Each arrow key moves so many rows down, and so many columns to the right.
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

// Let the arrow keys move between a table's links. Tab stops only at the one last focused.
function addArrowKeys(table) {
  table.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [down, right] = ARROWS[event.key];
    let cell = event.target.closest("td");
    do {
      cell = table.rows[cell.parentNode.rowIndex + down]?.cells[cell.cellIndex + right];
    } while (cell && !cell.querySelector("a"));
    cell?.querySelector("a").focus();
  });
  table.addEventListener("focusin", (event) => {
    table.querySelector("[tabindex='0']").tabIndex = -1;
    event.target.tabIndex = 0;
  });
}

// Add sorting and arrow keys to the tables in a part of the page. A ladder's live.js calls this
// for each part that it replaces.
function enhanceTables(part) {
  part.querySelectorAll("table.sortable").forEach(makeSortable);
  part.querySelectorAll("table.heat").forEach(addArrowKeys);
}
enhanceTables(document);

// The browser takes a link under a pinned column or row to be in view, so bring it out from there.
document.addEventListener("focusin", ({ target }) => {
  const scroller = target.closest(".scroll");
  const cell = target.closest("td, th");
  if (!scroller || !cell || !target.matches(":focus-visible")) return;
  const isPinned = (part) => part && !part.contains(cell) && getComputedStyle(part).position === "sticky";
  const column = cell.parentNode.cells[0];
  const row = cell.closest("table").tHead?.rows[0];
  scroller.style.scrollPaddingLeft = `${isPinned(column) ? column.offsetWidth + 4 : 0}px`;
  scroller.style.scrollPaddingTop = `${isPinned(row) ? row.offsetHeight + 4 : 0}px`;
  target.scrollIntoView({ block: "nearest", inline: "nearest" });
});

// On some pages the address holds the game or the filter, so the skip link must not change it.
document.querySelector(".skip").addEventListener("click", (event) => {
  event.preventDefault();
  document.getElementById("main").focus();
});
