// This script shows a hosted game's own pages in a sandboxed frame, and offers its files.
//
// On a ladder, each has a `url`. Elsewhere it is made of blobs, which are compressed and in base 64.
// A blob may hold a bot's text, so it must never become a document of this page's origin.
const blobs = new Map(Object.entries(data.blobs ?? {}));
let wantedPage; // The page that the frame is to show, once it has been unpacked.

// Keep some blobs. A report's files of blobs are scripts that call this function.
function receiveBlobs(texts) {
  for (const [key, text] of Object.entries(texts)) blobs.set(key, text);
}

// Return a blob's contents, with a type that a browser saves and never shows.
async function unpack(key) {
  if (!blobs.has(key)) {
    await new Promise((onload, onerror) => {
      const src = `../attached/${key}.js`;
      document.head.append(Object.assign(element("script", ""), { src, onload, onerror }));
    });
  }
  const text = atob(blobs.get(key));
  const packed = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Blob([await new Response(stream).arrayBuffer()], { type: "application/octet-stream" });
}

function showNotes(notes) {
  Object.assign(byId("notes"), { textContent: notes.join(" "), hidden: !notes.length });
}

function showFailure(name) {
  showNotes([...game.notes, `${name} could not be loaded. The report may have just changed.`]);
}

// Show a page, or none. Each gets a new frame, so that the browser's history gains no entry.
async function showPage(page) {
  wantedPage = page;
  byId("own-page").hidden = !page;
  byId("own-frame").replaceChildren();
  if (!page) return;
  const box = Object.assign(element("iframe", ""), { title: page.title, allow: "fullscreen *" });
  box.setAttribute("sandbox", "allow-scripts");
  try {
    if (page.url) box.src = page.url;
    else box.srcdoc = await new Blob(await Promise.all(page.blobs.map(unpack))).text();
    if (page === wantedPage) byId("own-frame").replaceChildren(box);
  } catch {
    if (page === wantedPage) showFailure(page.title);
  }
}

function spellSize(bytes) {
  if (bytes >= 2 ** 20) return `${(bytes / 2 ** 20).toFixed(1)} MB`;
  return `${Math.ceil(bytes / 1024)} KB`;
}

// Return a link that downloads a file. One that is in a blob is unpacked only when it is wanted.
function fileLink({ name, size, url, blob }) {
  const link = element("a", `Download ${name} (${spellSize(size)})`);
  if (url) return Object.assign(link, { href: url, download: name });
  const save = (contents) => {
    const href = URL.createObjectURL(contents);
    Object.assign(element("a", ""), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  };
  link.href = `#file=${encodeURIComponent(name)}`;
  link.onclick = (event) => {
    event.preventDefault();
    unpack(blob).then(save, () => showFailure(name));
  };
  return link;
}

// Show what the open game has attached, and say what its replay lacks.
function showAttached() {
  const { notes = [], files = [], pages = [] } = game;
  showNotes(notes);
  byId("files").replaceChildren(...files.map(fileLink));
  byId("files").hidden = !files.length;
  byId("page-choice").replaceChildren(...pages.map(({ title }) => new Option(title)));
  byId("page-choice").hidden = pages.length < 2;
  byId("page-title").textContent = pages.length === 1 ? pages[0].title : "";
  if (pages[0] !== wantedPage) showPage(pages[0]);
}

byId("page-choice").addEventListener("change", (event) => {
  showPage(game.pages[event.target.selectedIndex]);
});
byId("full-screen").hidden = !document.fullscreenEnabled;
byId("full-screen").addEventListener("click", () => byId("own-frame").requestFullscreen());
