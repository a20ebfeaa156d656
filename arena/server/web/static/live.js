// This script keeps a ladder's page up to date, and lets an entrant drop a file on their page.
const REFRESH_MS = 2000;
const FOCUSABLE = "a, button, summary, [tabindex]";
const lastServedHtml = new Map(); // The HTML that the server last gave for each part, by id.

// Swap a part of the page for its new version. The reader keeps their focus, their order of rows,
// the details that they opened, and how far they had scrolled.
function replacePart(oldPart, newPart) {
  const findAll = (part, selector) => [...part.querySelectorAll(selector)];
  const focusIndex = findAll(oldPart, FOCUSABLE).indexOf(document.activeElement);
  const sortedHeading = oldPart.querySelector("[aria-sort]");
  const offsets = findAll(oldPart, ".scroll").map((box) => [box.scrollLeft, box.scrollTop]);
  const wasOpen = new Map(findAll(oldPart, "details[id]").map(({ id, open }) => [id, open]));
  oldPart.replaceWith(newPart);
  enhanceTables(newPart);
  if (sortedHeading) {
    const sortButton = findAll(newPart, ".sortable thead button")[sortedHeading.cellIndex];
    sortButton?.click();
    if (sortedHeading.getAttribute("aria-sort") === "descending") sortButton?.click();
  }
  for (const details of findAll(newPart, "details[id]")) {
    details.open = wasOpen.get(details.id) ?? details.open;
  }
  findAll(newPart, ".scroll").forEach((box, index) => box.scrollTo(...(offsets[index] ?? [0, 0])));
  findAll(newPart, FOCUSABLE)[focusIndex]?.focus({ preventScroll: true });
}

// Fetch this page again, and replace each part that is marked `data-live` and has changed.
async function refreshParts() {
  const answer = await fetch(location.pathname + location.search);
  if (!answer.ok) return;
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  for (const newPart of page.querySelectorAll("[data-live]")) {
    const oldPart = document.getElementById(newPart.id);
    const html = newPart.outerHTML;
    if (oldPart && lastServedHtml.get(newPart.id) !== html) replacePart(oldPart, newPart);
    lastServedHtml.set(newPart.id, html);
  }
}

// Refresh the page at intervals, whenever it is in view.
async function keepRefreshing() {
  if (!document.hidden) await refreshParts().catch(() => {}); // The server may be starting again.
  setTimeout(keepRefreshing, REFRESH_MS);
}

// Send a file that is dropped anywhere on the page through the upload form. A file that is too
// large is refused before it is sent, whether it was dropped or chosen.
function acceptDrops(form) {
  const input = form.elements.file;
  const checkSize = () => {
    const isTooLarge = input.files[0]?.size > Number(form.dataset.limit);
    input.setCustomValidity(isTooLarge ? form.dataset.tooLarge : "");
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

if (document.querySelector("[data-live]")) setTimeout(keepRefreshing, REFRESH_MS);
document.querySelectorAll("form.drop").forEach(acceptDrops);
