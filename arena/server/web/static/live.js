// This script keeps a ladder's page up to date, and lets an entrant drop a file on their page.
const REFRESH_MS = 2000;
// A phone is slow to lay out hundreds of rows, so a page of so many characters is fetched less often.
const LARGE_PAGE = 150000;
const LARGE_REFRESH_MS = 10000;
const PATIENCE_MS = 15000;
const FOCUSABLE = "a, button, input, select, summary, [tabindex]";
const NO_ANSWER = "The server does not answer. This page will catch up when it does.";
const lastServedHtml = new Map(); // The HTML that the server last gave for each part, by id.
const warning = document.createElement("p"); // This says why the page is out of date, if it is.
const MANY_ROWS = 50; // Standings with more rows get a box in which to find a bot.
const finder = document.createElement("input");
let lastRefresh = new Date();
let lastText = ""; // The page as it was last fetched.

// Return a part's HTML without the tokens of its forms, which differ in every answer.
function comparableHtml(part) {
  return part.outerHTML.replaceAll(/name="(csrf_token|form_key)" value="[^"]*"/g, "");
}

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

// Replace each part that is marked `data-live` and has changed, and hide those that are gone.
function refreshParts(page) {
  for (const oldPart of document.querySelectorAll("[data-live]")) {
    const newPart = page.getElementById(oldPart.id);
    oldPart.hidden = !newPart;
    if (!newPart) continue;
    const html = comparableHtml(newPart);
    if (lastServedHtml.get(newPart.id) !== html) replacePart(oldPart, newPart);
    lastServedHtml.set(newPart.id, html);
  }
  findBots();
}

// Offer the box for finding a bot if the standings are long, and show only the rows that match it.
function findBots() {
  const rows = [...document.querySelectorAll("[data-live] .standings tbody tr")];
  if (rows.length > MANY_ROWS && !finder.isConnected) rows[0].closest("[data-live]").before(finder);
  const wanted = finder.value.trim().toLowerCase();
  for (const row of rows) {
    row.hidden = !row.querySelector(".name a").textContent.toLowerCase().includes(wanted);
  }
}

// Fetch this page again and show it. Return why that failed, or "" if it did not.
async function refresh() {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const answer = await fetch(location.pathname + location.search, { signal });
  const text = await answer.text();
  const page = () => new DOMParser().parseFromString(text, "text/html");
  // A proxy answers with a page of its own while the server is stopped.
  if (!answer.ok) return page().getElementById("error")?.textContent ?? NO_ANSWER;
  if (text !== lastText) refreshParts(page());
  lastText = text;
  lastRefresh = new Date();
  return "";
}

// Say why the page is out of date, and turn off its buttons meanwhile. "" takes that back.
function showTrouble(trouble) {
  const since = lastRefresh.toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" });
  const text = trouble && `This page has not been updated since ${since}. ${trouble}`;
  if (warning.textContent !== text) warning.textContent = text;
  for (const button of document.querySelectorAll("button")) {
    if (button.form) button.disabled = Boolean(trouble);
  }
}

// Refresh the page at intervals, whenever it is in view.
async function keepRefreshing() {
  if (!document.hidden) showTrouble(await refresh().catch(() => NO_ANSWER));
  setTimeout(keepRefreshing, lastText.length > LARGE_PAGE ? LARGE_REFRESH_MS : REFRESH_MS);
}

// Have the upload form refuse a file that is too large, before it is sent.
function checkSize(form) {
  const input = form.elements.file;
  const isTooLarge = input.files[0]?.size > Number(form.dataset.limit);
  input.setCustomValidity(isTooLarge ? form.dataset.tooLarge : "");
}

// Send a file that is dropped anywhere on the page through the upload form. The form comes and
// goes with the deadline, so each event looks for it.
function acceptDrops() {
  const uploadForm = () => document.querySelector("form.drop");
  addEventListener("change", (event) => {
    if (event.target.type === "file") checkSize(uploadForm());
  });
  addEventListener("dragover", (event) => {
    event.preventDefault();
    uploadForm()?.classList.add("over");
  });
  addEventListener("dragleave", () => uploadForm()?.classList.remove("over"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    const form = uploadForm();
    form?.classList.remove("over");
    const { files, items } = event.dataTransfer;
    if (!form || !files.length) return;
    form.elements.file.files = files;
    checkSize(form);
    if (files.length > 1 || items[0].webkitGetAsEntry()?.isDirectory) {
      form.elements.file.setCustomValidity("Put the files in a zip, and drop that.");
    }
    form.querySelector("button").click();
  });
}

const liveParts = document.querySelectorAll("[data-live]");
if (liveParts.length) {
  for (const part of liveParts) lastServedHtml.set(part.id, comparableHtml(part));
  Object.assign(warning, { id: "outdated", className: "notice", role: "alert" });
  document.querySelector("main").prepend(warning);
  const label = "Find a bot";
  Object.assign(finder, { type: "search", className: "field", placeholder: label, ariaLabel: label });
  finder.addEventListener("input", findBots);
  findBots();
  setTimeout(keepRefreshing, REFRESH_MS);
}
if (document.getElementById("upload")) acceptDrops();
