// Helpers that all the scripts share: making elements, formatting numbers and saving files.

// Makes an element, as in el("p.note.wide", { title: "…", onclick }, "text", child, [more, children]).
// A property that is undefined, null or false is left out, and so is an empty child. That allows `condition && value`.
// Text enters the page only as text nodes, so a user's words can never become markup.
function el(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.className = classes.join(" ");

  for (const [key, value] of Object.entries(properties)) {
    if (value === undefined || value === null || value === false) continue;
    if (key.startsWith("on")) node.addEventListener(key.slice("on".length), value);
    else node.setAttribute(key, value);
  }

  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

// Writes 12345 as "12.3K".
const compactNumber = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

// At most three decimals, with no trailing zeros and a true minus sign.
function showAlpha(alpha) {
  const rounded = Number(alpha.toFixed(3));
  return String(rounded).replace("-", "−");
}

// The inline style that gives an element its run's colour, which kindof.css reads as var(--run).
function tinted(run) {
  return `--run: ${run.colour}`;
}

// The length of the longest stretch of a text that cannot wrap. kindof.css makes room for it, as var(--letters).
function longestWord(text) {
  const words = text.split(/\s|(?<=-)(?=\p{L})/u);
  return Math.max(...words.map((word) => word.length));
}

// Tells the page's panels which term and candidate a message to the server asks for, long before its answer.
function announce({ follow, set }) {
  const term = follow ?? set?.term;
  if (term !== undefined) dispatchEvent(new CustomEvent("kindof-asked", { detail: { ...set, term } }));
}

// Saves text as a CSV file.
function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  el("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

// The name of a download, without its suffix: "MAP by corpus size" gives "kindof-map-by-corpus-size".
function fileName(title) {
  const hyphenated = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
  const trimmed = hyphenated.replace(/^-|-$/g, "");
  return `kindof-${trimmed || "table"}`;
}
