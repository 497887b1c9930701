// Keeps a page live. The server draws all HTML, and this only puts it in place.
"use strict";

const topics = document.body.dataset.topics.split(" ").filter(Boolean);
const only = document.body.dataset.only;
const EVENTS = ["table", "findings", "runs", "tablet", "floor", "beat"];
const SILENCE_MS = 12000, BETWEEN_REFRESHES_MS = Number(document.body.dataset.pause), REFRESH_ANYWAY_MS = 30000;
const SETTLE_MS = 500;
const byId = (id) => document.getElementById(id);
const parsed = (html) => new DOMParser().parseFromString(html, "text/html");

// Changes only what differs, so that the focus, a selection and half-typed text stay.
function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  // A form that covers what was listed when it was begun must not come to cover more.
  const isBegun = "still" in old.dataset && (old.contains(document.activeElement) || old.elements.note.value);
  if (isBegun || "own" in old.dataset || old.isEqualNode(fresh)) return;
  for (const { name } of [...old.attributes]) if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const wanted = new Set([...fresh.children].map((each) => each.id));
  for (const each of [...old.children]) if (each.id && !wanted.has(each.id)) each.remove();
  const named = new Map([...old.children].map((each) => [each.id, each]));
  const isBlank = (node) => node.nodeType === Node.TEXT_NODE && !node.nodeValue.trim();
  let at = old.firstChild;
  for (const each of [...fresh.childNodes]) {
    let match = each.id ? named.get(each.id) : at && !at.id && at.nodeName === each.nodeName ? at : null;
    while (match && at !== match && isBlank(at)) [at] = [at.nextSibling, at.remove()];
    if (match && match === at) at = at.nextSibling;
    else old.insertBefore(match ?? each, at);
    if (match) morph(match, each);
  }
  while (at) [at] = [at.nextSibling, at.remove()];
}

// The second half of a double tap must not answer the next step.
function settle() {
  document.body.classList.add("settling");
  setTimeout(() => document.body.classList.remove("settling"), SETTLE_MS);
}

function keepingFocus(change) {
  const focused = document.activeElement, step = document.querySelector("[autofocus]");
  change();
  const next = document.querySelector("[autofocus]");
  if (next && next !== step) {
    next.focus();
    settle();
  } else if (focused.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
}

let isStale = false, isRefreshing = false;

async function refresh() {
  isStale = true;
  if (isRefreshing || document.hidden) return;
  isRefreshing = true;
  while (isStale) {
    isStale = false;
    const began = Date.now();
    lastTiles.clear();
    try {
      const answer = await fetch(location.href, { signal: AbortSignal.timeout(SILENCE_MS) });
      if (answer.status === 401) return location.reload();
      const main = parsed(await answer.text()).getElementById("main");
      keepingFocus(() => morph(byId("main"), main));
      restoreDrafts();
      // A tile that came meanwhile may be newer than the page.
      for (const [table, html] of [...lastTiles]) {
        lastTiles.delete(table);
        if (byId(`table-${table}`)) placeTile({ table, html });
      }
    } catch {
      showLive(false);
    }
    // A page that is slow to draw is drawn less often.
    await new Promise((done) => setTimeout(done, Math.max(BETWEEN_REFRESHES_MS, Math.min(4 * (Date.now() - began), 3000))));
  }
  isRefreshing = false;
}

let isSorting = false;

const lastTiles = new Map(), holder = document.createElement("template");

function placeTile({ table, html }) {
  if (lastTiles.get(table) === html) return;
  lastTiles.set(table, html);
  holder.innerHTML = html;
  const fresh = holder.content.firstElementChild, old = byId(fresh.id);
  if (!old) return refresh();
  const hasMoved = old.dataset.rank !== fresh.dataset.rank || old.className !== fresh.className;
  morph(old, fresh);
  if (!hasMoved) return;
  if (!isSorting) setTimeout(sortTiles);
  isSorting = true;
}

function sortTiles() {
  isSorting = false;
  const floor = byId("floor");
  if (!floor) return;
  const order = (a, b) => a.dataset.rank - b.dataset.rank || a.dataset.place - b.dataset.place;
  keepingFocus(() => [...floor.children].sort(order).forEach((tile, place) => {
    if (floor.children[place] !== tile) floor.insertBefore(tile, floor.children[place]);
  }));
  for (const each of document.querySelectorAll("[data-count]")) {
    each.textContent = floor.querySelectorAll(each.dataset.count).length;
  }
}

let isLive = null, silence;

function showLive(live) {
  clearTimeout(silence);
  if (live) silence = setTimeout(() => showLive(false), SILENCE_MS);
  if (live === isLive) return;
  isLive = live;
  document.body.classList.toggle("lost", !live);
  byId("lost").hidden = live;
  byId("live").textContent = live ? "Live" : "Disconnected";
  // Something may have happened before the events began.
  if (live) refresh();
}

function hear({ type, data }) {
  if (type === "hello") return;
  showLive(type !== "error");
  if (type === "table" && byId("floor") && data.html) placeTile(data);
  else if (topics.includes(type) && (!only || !data.table || data.table === only)) refresh();
}

// A browser allows six connections to a host, so one tab listens and tells the others.
function listen() {
  const tabs = new BroadcastChannel("shoecert");
  let source, heardAt;
  const tell = (message) => { tabs.postMessage(message); hear(message); };
  function connect() {
    source?.close();
    source = new EventSource("/api/events");
    heardAt = Date.now();
    source.onopen = () => tell({ type: "beat", data: {} });
    source.onerror = () => tell({ type: "error" });
    for (const type of EVENTS) {
      source.addEventListener(type, (event) => {
        heardAt = Date.now();
        tell({ type, data: JSON.parse(event.data) });
      });
    }
  }
  function lead() {
    connect();
    // A browser gives up after an error status, and does not notice a cable that was pulled.
    setInterval(() => {
      if (source.readyState === EventSource.CLOSED) refresh();
      if (source.readyState === EventSource.CLOSED || Date.now() - heardAt > SILENCE_MS) connect();
    }, 2000);
    return new Promise(() => {});
  }
  tabs.onmessage = ({ data }) => {
    if (data.type === "hello" && source?.readyState === EventSource.OPEN) tabs.postMessage({ type: "beat", data: {} });
    hear(data);
  };
  silence = setTimeout(() => showLive(false), SILENCE_MS);
  tabs.postMessage({ type: "hello" });
  if (navigator.locks) return navigator.locks.request("shoecert events", lead);
  // Plain HTTP from another machine has no locks. There only a tab that is in view listens.
  const start = () => (document.hidden ? source?.close() : connect());
  document.addEventListener("visibilitychange", start);
  setInterval(() => { if (!document.hidden && Date.now() - heardAt > SILENCE_MS) connect(); }, 2000);
  start();
}

// What is typed and not yet sent outlasts a reload.
function restoreDrafts() {
  for (const field of document.querySelectorAll("[data-keep]")) field.value ||= sessionStorage.getItem(field.id) ?? "";
}

function refuse(text) {
  Object.assign(byId("refusal") ?? byId("lost"), { hidden: false }, byId("refusal") ? { textContent: text } : {});
  scrollTo(0, 0);
}

document.addEventListener("input", ({ target }) => {
  if ("keep" in target.dataset) sessionStorage.setItem(target.id, target.value);
});

document.addEventListener("submit", (event) => {
  if (isLive === false && event.target.method === "post") {
    event.preventDefault();
    return refuse("Not sent, since the console is disconnected. Try again once it is back.");
  }
  // A note that was typed and not added goes with the answer.
  for (const field of event.target.querySelectorAll("[data-from]")) field.value = byId(field.dataset.from).value;
  for (const field of event.target.querySelectorAll('[data-keep=""]')) sessionStorage.removeItem(field.id);
});

document.addEventListener("change", async ({ target }) => {
  const photo = target.dataset.post && target.files[0];
  if (!photo) return;
  try {
    const answer = await fetch(target.dataset.post, { method: "POST", body: photo });
    if (answer.ok) byId("refusal").hidden = true;
    else refuse((await answer.json()).error);
  } catch {
    refuse("The photo was not sent. It may be too large, or the console disconnected.");
  }
  target.value = "";
  refresh();
});

restoreDrafts();
settle();
if (topics.length) {
  listen();
  setInterval(refresh, REFRESH_ANYWAY_MS);
  document.addEventListener("visibilitychange", () => isStale && refresh());
}
