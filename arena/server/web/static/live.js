// Keeps each part that is marked `data-live` as the server has it, and takes dropped files.
const REFRESH_MS = 2000;
const FOCUSABLE = "a, button, summary, [tabindex]";
const lastSeen = new Map();

// The reader's place, order of rows and open details outlast the change.
function replacePart(old, fresh) {
  const all = (part, selector) => [...part.querySelectorAll(selector)];
  const focused = all(old, FOCUSABLE).indexOf(document.activeElement);
  const sorted = old.querySelector("[aria-sort]");
  const scrolled = all(old, ".scroll").map((one) => [one.scrollLeft, one.scrollTop]);
  const opened = new Map(all(old, "details[id]").map((one) => [one.id, one.open]));
  old.replaceWith(fresh);
  enhance(fresh);
  const sorter = sorted && all(fresh, ".sortable thead button")[sorted.cellIndex];
  sorter?.click();
  if (sorted?.getAttribute("aria-sort") === "descending") sorter?.click();
  for (const one of all(fresh, "details[id]")) one.open = opened.get(one.id) ?? one.open;
  all(fresh, ".scroll").forEach((one, place) => one.scrollTo(...(scrolled[place] ?? [0, 0])));
  all(fresh, FOCUSABLE)[focused]?.focus({ preventScroll: true });
}

async function refresh() {
  const answer = await fetch(location.pathname + location.search);
  if (!answer.ok) return;
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  for (const fresh of page.querySelectorAll("[data-live]")) {
    const old = document.getElementById(fresh.id);
    const text = fresh.outerHTML;
    if (old && lastSeen.get(fresh.id) !== text) replacePart(old, fresh);
    lastSeen.set(fresh.id, text);
  }
}

async function keepFresh() {
  if (!document.hidden) await refresh().catch(() => {}); // The server may be starting again.
  setTimeout(keepFresh, REFRESH_MS);
}
if (document.querySelector("[data-live]")) setTimeout(keepFresh, REFRESH_MS);

const form = document.querySelector("form.drop");
if (form) {
  const input = form.elements.file;
  const checkSize = () => {
    input.setCustomValidity(input.files[0]?.size > Number(form.dataset.limit) ? form.dataset.tooLarge : "");
  };
  input.addEventListener("change", checkSize);
  addEventListener("dragover", (event) => {
    event.preventDefault();
    form.classList.add("over");
  });
  addEventListener("dragleave", () => form.classList.remove("over"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    form.classList.remove("over");
    const { files, items } = event.dataTransfer;
    if (!files.length) return;
    input.files = files;
    checkSize();
    if (files.length > 1 || items[0].webkitGetAsEntry()?.isDirectory) {
      input.setCustomValidity("Put the files in a zip, and drop that.");
    }
    form.requestSubmit();
  });
}
