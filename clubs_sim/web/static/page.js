// The server draws every page. This swaps pages in without a flash, asks again for work that was
// not done, shows the others' moves one by one, and matches tapped cards to the moves on offer.

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const pause = (ms) => new Promise((done) => setTimeout(done, ms));

let visits = 0; // counts pages, so that what was begun for an earlier one stops
let isPosting = false;
let byKeyboard = false;
let skipFrame = () => {};

async function fetched(url, options) {
  const trouble = one("#trouble");
  try {
    const response = await fetch(url, options);
    const text = await response.text();
    const page = new DOMParser().parseFromString(text, "text/html");
    trouble.textContent = text;
    trouble.hidden = Boolean(one("#page", page));
    return trouble.hidden ? { response, page } : null;
  } catch {
    trouble.textContent = "clubs-sim is not answering. Is it still running? Nothing is lost.";
    trouble.hidden = false;
    pause(6000).then(() => (trouble.hidden = true));
    return null;
  }
}

// `entry` says what becomes of the browser's history: "push", "replace" or "keep".
async function go(url, entry, options = {}) {
  const visit = ++visits;
  document.body.ariaBusy = "true";
  const found = await fetched(url, options);
  if (visit !== visits) return;
  document.body.ariaBusy = null;
  if (!found) return;
  const next = new URL(found.response.url);
  const isElsewhere = next.pathname !== location.pathname;
  if (entry !== "keep" && next.href !== location.href) {
    history[entry === "push" || isElsewhere ? "pushState" : "replaceState"](null, "", next);
  }
  const key = document.activeElement?.dataset.key;
  document.title = found.page.title;
  one("#page").replaceWith(one("#page", found.page));
  if (isElsewhere || one("[data-top]")) scrollTo(0, 0);
  await arrive(visit, key);
}

// Advise goes on where it was left, as long as the table is the same.
function rememberAdvice() {
  const rules = one("nav").dataset.rules;
  if (one("main.advise")) sessionStorage.setItem(rules, location.search);
  one("nav a").search = sessionStorage.getItem(rules) ?? "";
}

async function arrive(visit, key) {
  rememberAdvice();
  const polling = poll(visit);
  await showFrames(visit);
  if (visit !== visits) return;
  (one(".error") ?? one("[data-show]"))?.scrollIntoView({ block: "nearest" });
  if (byKeyboard) {
    const same = key && all("[data-key]").find((each) => each.dataset.key === key);
    const first = one(":is(.sheet, #moves) :is(a, button:enabled, input[type=number]):not([hidden])");
    (same || first || one("main :is(a, button), #answer"))?.focus();
  }
  await polling;
}

// Only the parts that were waiting are replaced, so that nothing else moves under a finger.
async function poll(visit) {
  while (visit === visits && one("[data-waiting]")) {
    const found = await fetched(location.href, { headers: { "X-Waiting": "1" } });
    if (visit !== visits) return;
    if (!found) await pause(2000);
    for (const part of found ? all("[data-waiting]").map((each) => each.closest("[id]")) : []) {
      const fresh = found.page.getElementById(part.id);
      if (!fresh) {
        one("#page").replaceWith(one("#page", found.page));
        return arrive(++visits);
      }
      part.replaceChildren(...fresh.childNodes);
      if ("show" in part.dataset) part.scrollIntoView({ block: "nearest" });
    }
  }
}

async function showFrames(visit) {
  const [frames, live, stage] = [all("template[data-frame]"), one("#live"), one("#frame")];
  if (!frames.length) return;
  [live.hidden, stage.hidden] = [true, false];
  let isSkipped = false;
  for (const frame of frames) {
    if (isSkipped || visit !== visits) break;
    stage.replaceChildren(frame.content);
    const skipped = new Promise((done) => (skipFrame = () => done((isSkipped = true))));
    await Promise.race([pause(Number(frame.dataset.frame)), skipped]);
    while (one(".remark") && !isSkipped) await pause(100); // nothing is missed behind the tutor
  }
  stage.replaceChildren();
  [live.hidden, stage.hidden] = [false, true];
}

// What is left of a move's cards once these are taken from them, or null if it lacks one.
function without(move, cards) {
  const left = move.dataset.cards.split(" ");
  return cards.every((card) => left.includes(card) && left.splice(left.indexOf(card), 1)) ? left : null;
}

function tap(card) {
  const form = card.form;
  const [hand, moves] = [all("[data-card]", form), all("[data-cards]", form)];
  const isAtOnce = "atOnce" in form.dataset;
  const wasPressed = card.ariaPressed === "true";
  if (isAtOnce) hand.forEach((each) => (each.ariaPressed = "false"));
  card.ariaPressed = String(!wasPressed);
  const chosen = hand.filter((each) => each.ariaPressed === "true").map((each) => each.dataset.card);
  const rests = moves.map((move) => without(move, chosen));
  moves.forEach((move, place) => (move.hidden = rests[place]?.length !== 0));
  const offered = moves.filter((move) => !move.hidden);
  if (isAtOnce) {
    if (offered.length === 1) form.requestSubmit(offered[0]);
    return;
  }
  for (const each of hand.filter((other) => other.ariaPressed !== "true")) {
    each.disabled = !rests.some((rest) => rest?.includes(each.dataset.card));
  }
}

// A form that was changed is saved on the way out. If it is refused, we stay.
async function follow(link) {
  const form = one("form[data-saves='due']");
  if (form) await post(form, new FormData(form));
  if (form && one(".error")) return;
  const fresh = form && link.closest("nav") && one(`nav a[href^='${link.pathname}']`);
  go((fresh || link).getAttribute("href"), "replace" in link.dataset ? "replace" : "push");
}

async function post(form, data) {
  if (isPosting) return;
  isPosting = true;
  const body = form.enctype.startsWith("multipart") ? data : new URLSearchParams(data);
  // The flag falls with the answer, though its moves are still being shown.
  const sent = go(form.getAttribute("action"), "replace", { method: "POST", body });
  while (document.body.ariaBusy) await Promise.race([sent, pause(20)]);
  isPosting = false;
}

document.addEventListener("input", ({ target }) => {
  if (target.form && "saves" in target.form.dataset) target.form.dataset.saves = "due";
});

document.addEventListener("click", (event) => {
  const within = (selector) => event.target.closest(selector);
  const link = within("a[href]:not([download])");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    follow(link);
  } else if (within("[data-back]")) {
    history.back();
  } else if (within("[data-card]")) {
    tap(within("[data-card]"));
  } else if (within("[data-step]")) {
    one("input", within(".stepper")).stepUp(Number(within("[data-step]").dataset.step));
  } else if (within("[data-dismiss]")) {
    within("section").remove();
  } else if (within("[data-print]")) {
    print();
  } else if (within("#frame")) {
    skipFrame();
  }
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const [form, data] = [event.target, new FormData(event.target, event.submitter)];
  if (form.method === "post") post(form, data);
  else go(`${form.getAttribute("action")}?${new URLSearchParams(data)}`, "push");
});

document.addEventListener("pointerdown", () => (byKeyboard = false));

document.addEventListener("keydown", (event) => {
  byKeyboard = true;
  if (event.target.closest("input") || event.altKey || event.metaKey) return;
  if (event.key === "Escape") skipFrame();
  const shortcut = all("[aria-keyshortcuts]").find((each) => each.ariaKeyShortcuts === event.key);
  const across = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const suits = { ArrowUp: "previousElementSibling", ArrowDown: "nextElementSibling" }[event.key];
  const [group, suit] = [event.target.closest(".deck, .hand"), event.target.closest(".deck > div")];
  if (shortcut) {
    shortcut.click();
  } else if (group && across) {
    const cards = all("a, button:enabled", group);
    cards[cards.indexOf(event.target) + across]?.focus();
  } else if (suit && suits) {
    event.preventDefault();
    suit[suits]?.children[[...suit.children].indexOf(event.target)]?.focus();
  }
});

addEventListener("popstate", () => go(location.href, "keep"));

// The key is in a cookie now, and should not be passed on with a bookmark.
if (new URLSearchParams(location.search).has("key")) history.replaceState(null, "", location.pathname);
arrive(visits);
