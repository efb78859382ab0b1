// The panels that only a report has, and what it does to be printed. app/export/comparison.py describes their data.

const PRINTED_CHART_WIDTH = 680; // pixels, which fit A4 and Letter

Object.assign(PANELS, { outline: outlinePanel, record: recordPanel, section: sectionPanel, termPage: termPagePanel });

function sectionPanel(board, { title, panels, newPage }) {
  return el(newPage ? "section.part.stack.new-page" : "section.part.stack", {}, el("h2", {}, title), board.build(panels));
}

// What follows the lists, such as charts and each run's evidence, is folded, so that a term takes one page.
function termPagePanel(board, { term, note, panels }) {
  const end = panels.findIndex((panel) => panel.kind === "lists") + 1;
  const details = panels.slice(end).filter((row) => row.panels.length > 0);
  return el(
    "section.part.stack.new-page.term-page",
    { "aria-label": term },
    el("h2", {}, termHeading(term)),
    el("p.term-note", {}, note),
    board.build(panels.slice(0, end)),
    details.length > 0 && foldedDetails(board, details),
  );
}

// They are drawn when first opened, since a chart needs to know its width.
function foldedDetails(board, panels) {
  const node = el("details.more", {}, el("summary", {}, "In more detail"));
  node.addEventListener("toggle", () => board.insert({ kind: "stack", panels }, node, 1), { once: true });
  return node;
}

function recordPanel(board, { title, panels }) {
  return el("details.part.record", {}, el("summary", {}, title), board.build(panels));
}

// Concepts with nothing under them share a line.
function outlinePanel(board, { top }) {
  const name = ({ text, changed }) => el(changed ? "b" : "span", {}, text);
  const isLeaf = ({ children, more }) => children.length === 0 && more === 0;

  function list({ children, more }) {
    const branches = children.filter((child) => !isLeaf(child));
    const line = children.filter(isLeaf).map(name);
    if (more > 0) line.push(el("span.note", {}, `${more.toLocaleString("en")} ${children.length ? "more" : "below it"}`));
    return el(
      "ul",
      {},
      branches.map((child) => el("li", {}, name(child), list(child))),
      line.length > 0 && el("li", {}, line.flatMap((node) => [" · ", node]).slice(1)),
    );
  }
  return el("div.outline", {}, list(top));
}

// Paper cannot be unfolded, and a chart does not follow the page's width by itself.
function preparePrint(isPrinting) {
  for (const record of document.querySelectorAll("details.record")) record.open = isPrinting;
  for (const chart of [...document.querySelectorAll(".chart")].filter(isPlotted)) {
    Plotly.relayout(chart, { width: isPrinting ? PRINTED_CHART_WIDTH : null, height: chart.clientHeight });
  }
}
addEventListener("beforeprint", () => preparePrint(true));
addEventListener("afterprint", () => preparePrint(false));
