
// Keeps the page in touch with the narrator: pairing, the screens that come, and the touches that go.
const RETRY_MS = 1000;
const DOUBLE_TAP_MS = 400;
const PATIENCE_MS = Number(document.documentElement.dataset.patience);
const RELEASE = { type: "Release" };
const PAGE = Math.random().toString(36).slice(2);

let link = null; // While connected: its stream, its requests, the last heartbeat, and the screens.
let timeout;
let wakeLock;
let touches = 0;
let finger = null; // What the finger came down on.

function after(milliseconds, action) {
  clearTimeout(timeout);
  timeout = setTimeout(action, milliseconds);
}

function notice(name) {
  for (const it of document.querySelectorAll(".notice")) it.hidden = it.id !== name;
}

// Whatever was on its way is given up, and the page is emptied, secrets and all.
function drop() {
  clearTimeout(timeout);
  link?.stream?.close();
  link?.requests.abort();
  link = finger = null;
  paint(null);
}

function lose() {
  drop();
  notice("lost");
  after(RETRY_MS, connect);
}

function post(own, path, body) {
  const headers = { "Content-Type": "application/json" };
  return fetch(path, { method: "POST", headers, body: JSON.stringify(body), signal: own.requests.signal });
}

async function connect() {
  drop();
  if (document.hidden) return;
  const own = (link = { requests: new AbortController(), queue: Promise.resolve() });
  after(2 * PATIENCE_MS, lose);
  try {
    const response = await post(own, "pair", {});
    const { code } = await response.json();
    if (link !== own) return;
    if (code === null) return follow(own);
    document.getElementById("code").textContent = code || "";
    notice(code ? "pairing" : "crowded");
    after(RETRY_MS, connect);
  } catch {
    if (link === own) lose();
  }
}

function follow(own) {
  own.stream = new EventSource("screen");
  own.stream.onerror = lose;
  own.stream.addEventListener("beat", (event) => {
    own.beat = Number(event.data);
    after(PATIENCE_MS, lose);
  });
  own.stream.addEventListener("screen", (event) => {
    const { screen, held, lost } = JSON.parse(event.data);
    document.querySelector("#lost p").textContent = lost;
    notice(null);
    if (!held) own.plain = screen;
    // A screen that was made for a held button is shown only under the finger.
    if (!held || finger?.hold) show(screen);
    else send(RELEASE);
  });
  stayAwake();
}

// A browser lets go when the page is hidden. It may refuse on a low battery, or until the first touch.
async function stayAwake() {
  if (!wakeLock || wakeLock.released) wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
}

function show(screen) {
  link.shown = screen;
  paint(screen);
}

// One at a time, so that they arrive in order.
function send(touch, stamp = "", hold = false) {
  const own = link;
  const body = { touch, stamp, hold, id: `${PAGE}-${++touches}`, beat: own.beat };
  own.queue = own.queue
    .then(() => post(own, "touch", body))
    .then((response) => response.json())
    .catch(() => link === own && lose());
}

// A button may change its meaning under a finger, so a touch means what it did as the finger came down.
function touched(event) {
  const element = event.target.closest?.("button");
  const { gives, hold } = element?.node ?? {};
  return gives && link?.shown ? { element, gives, hold, stamp: link.shown.stamp, pointer: event.pointerId } : null;
}

function lift() {
  if (!finger?.hold) return;
  finger = null;
  show(link.plain);
  send(RELEASE);
}

addEventListener("pointerdown", (event) => {
  if (finger?.hold) return;
  finger = touched(event);
  if (finger?.hold) {
    document.body.setPointerCapture(event.pointerId); // The button itself may be replaced meanwhile.
    send(finger.gives, finger.stamp, true);
  }
});
for (const name of ["pointerup", "pointercancel"]) {
  addEventListener(name, (event) => event.pointerId === finger?.pointer && lift());
}
addEventListener("click", (event) => {
  if (finger?.hold) return;
  const isByKeyboard = !event.detail;
  const tap = isByKeyboard ? touched(event) : finger;
  finger = null;
  if (!tap || tap.hold || !tap.element.contains(event.target)) return;
  send(tap.gives, tap.stamp);
  if (tap.element.closest(".offers")) {
    // The bar comes back under the finger, and must not take the second half of a double tap.
    document.body.className = "settling";
    setTimeout(() => (document.body.className = ""), DOUBLE_TAP_MS);
  }
});
addEventListener("submit", (event) => {
  event.preventDefault();
  const field = event.target.querySelector("input");
  send({ type: "Typed", text: field.value }, link.shown.stamp);
  field.value = "";
});
addEventListener("contextmenu", (event) => event.target.matches?.("input") || event.preventDefault());
addEventListener("click", stayAwake);
addEventListener("blur", lift);
addEventListener("resize", () => link?.shown && paint(link.shown));
addEventListener("offline", lose);
addEventListener("pagehide", drop);
addEventListener("pageshow", connect);
document.addEventListener("visibilitychange", connect);
