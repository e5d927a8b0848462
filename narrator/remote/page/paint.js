// Paints the screen model (narrator/screen/model.py). It knows no rule of the game, and has no words of its own.
"use strict";

// A node is a description of an element. `h("p name", "Fox")` is <p class="name">Fox</p>.
function h(what, ...children) {
  const [tag, ...classes] = what.split(" ").filter(Boolean);
  const kept = children.flat().filter(Boolean);
  return { tag, classes: classes.join(" "), children: kept, attributes: {} };
}

const flags = (part, ...names) => [part.tone || "", ...names.filter((name) => part[name])].join(" ");
const text = (what, words) => words && h(what, words);
// A name or a figure keeps its own direction among words of the other.
const isolated = (what, words) => words && h(what, h("bdi", words));
const toned = (what, words) => words && isolated(`${what} ${flags(words)}`, words.text);

function touchable(what, part, ...children) {
  const node = h(`button ${what} ${flags(part, "strong", "picked", "hold")}`, ...children);
  return { ...node, gives: part.gives, hold: Boolean(part.hold), attributes: { type: "button", disabled: !part.gives } };
}

const button = (part, what = "") => part && touchable(`button ${what}`, part, h("bdi", part.label));

function tile(part) {
  const about = [isolated("span name", part.name), toned("span note", part.note), text("span marks", part.marks)];
  const badge = text("span badge", part.badge);
  return touchable("tile", part, h("b figure", part.figure), about.some(Boolean) && h("span about", about), badge);
}

function row(part) {
  const tick = part.ticked === undefined ? "" : part.ticked ? "☑" : "☐";
  const cells = (part.cells || []).map((cell) => toned("span cell", cell) || h("span cell"));
  const label = [text("b figure", part.figure), text("span tick", tick), h("span label", h("bdi", part.label))];
  return h(
    "li",
    touchable("row", part, label, cells),
    part.less && button({ label: "‹", gives: part.less }, "step"),
    part.more && button({ label: "›", gives: part.more }, "step"),
  );
}

const meter = (what, share) => h(`div meter ${what}`, { ...h("div"), width: `${100 * share}%` });

const BODIES = {
  tiles: (body) => [
    text("p caption", body.caption),
    h(`div tiles ${body.caption ? "counts" : body.tiles.length > 10 ? "many" : ""}`, body.tiles.map(tile)),
  ],
  listing: (body) => [
    body.heads && h("p heads", body.heads.map((head) => h("span cell", head))),
    h(`ol listing ${body.secret ? "secret" : ""}`, body.rows.map(row)),
  ],
  menu: (body, screen) => [
    body.meter && meter("level", screen.level || 0),
    h("div scroller", body.code && { ...h("canvas code"), code: body.code }, h("ol menu", body.rows.map(row))),
    text("p explanation", body.note),
  ],
  card: (body) => {
    const lines = [isolated("span above", body.above), text("b sign", body.sign), isolated("b headline", body.headline)];
    return touchable(`card ${flags(body, "secret")} ${body.is_alarm ? "alarm" : ""}`, body, lines, text("span detail", body.detail));
  },
  field: (body, screen) => {
    const attributes = { "aria-label": screen.title, autocomplete: "off", spellcheck: "false", dir: "auto", maxlength: 500 };
    return { ...h("form", { ...h("input"), attributes }, h("button button strong", body.done.label)), key: screen.stamp };
  },
};

function clock(part) {
  const time = part.time ? { ...h("b time", part.time), attributes: { role: "timer" } } : toned("span words", part.words);
  return h(`section clock ${flags(part)}`, h("span caption", part.caption), time, meter("left", part.share || 0));
}

function panel(part) {
  const words = h("span lines", text("b headline", part.headline), text("span detail", part.detail));
  const answers = (part.cancel || part.answer) && h("div answers", button(part.cancel), button(part.answer));
  const message = h(`section panel ${flags(part)}`, words, isolated("b large", part.large));
  return h(`div asking ${part.secret ? "secret" : ""}`, message, answers);
}

function whole(screen) {
  const { body, offers = [], bar = [] } = screen;
  // Offers take the bar's place and half of the panel's, so that no tile moves under a thumb.
  return [
    h("header", button(screen.back, "back"), h("h1", screen.title), button(screen.talk), button(screen.menu, "open")),
    screen.clock ? clock(screen.clock) : h("div"),
    { ...h(`main of-${body.type}`, BODIES[body.type](body, screen)), key: `${body.type} ${body.rows ? screen.stamp : ""}` },
    h(
      `footer ${offers.length ? "offering" : ""}`,
      screen.panel ? panel(screen.panel) : h("div"),
      h("p strip", toned("span", screen.strip?.tone === "alarm" ? screen.strip : screen.heard || screen.strip)),
      h(offers.length ? "nav offers" : "nav bar", (offers.length ? offers : bar).map((it) => button(it) || h("span"))),
    ),
  ];
}

function drawCode(canvas, rows) {
  canvas.width = canvas.height = rows.length;
  const pen = canvas.getContext("2d");
  rows.forEach((modules, y) =>
    modules.forEach((isDark, x) => {
      pen.fillStyle = isDark ? "#000" : "#fff";
      pen.fillRect(x, y, 1, 1);
    }),
  );
}

// Elements are changed in place, so that a finger, the scrolling and a half-typed name outlast the clock's ticks.
function patch(parent, nodes) {
  nodes.forEach((node, index) => {
    let element = parent.childNodes[index];
    const isText = typeof node === "string";
    if (!element || element.nodeName.toLowerCase() !== (isText ? "#text" : node.tag) || element.node?.key !== node.key) {
      const fresh = isText ? document.createTextNode("") : document.createElement(node.tag);
      element ? element.replaceWith(fresh) : parent.append(fresh);
      element = fresh;
    }
    if (isText) {
      if (element.data !== node) element.data = node;
      return;
    }
    for (const name in { ...element.node?.attributes, ...node.attributes }) {
      node.attributes[name] ? element.setAttribute(name, node.attributes[name]) : element.removeAttribute(name);
    }
    Object.assign(element, { node, className: node.classes });
    Object.assign(element.style, { width: node.width || "", backgroundColor: "", fontSize: "" });
    if (node.code) drawCode(element, node.code);
    patch(element, node.children);
  });
  while (parent.childNodes[nodes.length]) parent.lastChild.remove();
}

function shrinkToFit(element) {
  const overflows = () => element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;
  for (let size = 90; size >= 60 && overflows(); size -= 10) element.style.fontSize = `${size}%`;
}

// Masked players see a glow. So a secret part's ground makes up for its ink, and the two give off a fixed light.
const INK = 0x90; // The grey of `.secret` in the style.
const GLOW = 0.028;
const light = (grey) => ((grey / 255 + 0.055) / 1.055) ** 2.4;
const greyOf = (share) => 255 * (1.055 * share ** (1 / 2.4) - 0.055);
const scratch = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

// How many pixels the text covers, by how much of each it covers (0 to 255).
function coverage(part) {
  const counts = new Array(256).fill(0);
  const texts = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
  const scale = devicePixelRatio;
  while (texts.nextNode()) {
    const { fontWeight, fontSize, fontFamily } = getComputedStyle(texts.currentNode.parentElement);
    const size = parseFloat(fontSize) * scale;
    const font = `${fontWeight} ${size}px ${fontFamily}`;
    scratch.font = font;
    scratch.canvas.width = scratch.measureText(texts.currentNode.data).width + 2 * size;
    scratch.canvas.height = 2 * size;
    Object.assign(scratch, { font, fillStyle: `rgb(${INK}, ${INK}, ${INK})` });
    scratch.fillText(texts.currentNode.data, size, 1.4 * size);
    const { data } = scratch.getImageData(0, 0, scratch.canvas.width, scratch.canvas.height);
    for (let alpha = 3; alpha < data.length; alpha += 4) if (data[alpha]) counts[data[alpha]] += 1 / scale ** 2;
  }
  return counts;
}

function level(part) {
  const counts = coverage(part);
  const area = part.offsetWidth * part.offsetHeight;
  let ground = greyOf(GLOW);
  for (let round = 0; round < 4; round++) {
    const added = (sum, count, alpha) => sum + count * (light(ground + ((INK - ground) * alpha) / 255) - light(ground));
    ground = greyOf(Math.max(GLOW - counts.reduce(added, 0) / area, 0.002));
  }
  // A whole step of grey is too coarse, so the channels are rounded one by one, the brightest first.
  const green = Math.round(ground);
  const red = Math.round(green + ((ground - green) / 0.2126) * 0.75);
  const blue = Math.round((ground - 0.7152 * green - 0.2126 * red) / 0.0722);
  part.style.backgroundColor = `rgb(${red}, ${green}, ${blue})`;
}

// With no screen, it leaves nothing on the page.
function paint(screen) {
  const root = document.documentElement;
  if (screen) {
    Object.assign(root, { lang: screen.language, dir: screen.rtl ? "rtl" : "ltr", className: screen.dark ? "dark" : "" });
  }
  const hadField = document.querySelector("input");
  patch(document.getElementById("screen"), screen ? whole(screen) : []);
  document.querySelectorAll(".panel, .button bdi, .name, .card, h1").forEach(shrinkToFit);
  document.querySelectorAll(".secret").forEach(level);
  const field = document.querySelector("input");
  if (field && field !== hadField) field.focus();
}
