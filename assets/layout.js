// Panels that hold other panels (cards, drawers), and the small ones that go inside them.

function cardPanel(board, panel) {
  const run = board.runs[panel.run];
  const properties = { style: tinted(run), "data-method": run.method };
  return el("section.card", properties, runHeading(run), board.build(panel.panels));
}

function buttonsPanel(board, panel) {
  const button = ({ text, message }) => el("button.chip", { onclick: () => board.tell(message) }, text);
  return el("div.buttons", {}, panel.buttons.map(button));
}

function drawerPanel(board, panel) {
  const close = () => board.tell(panel.close);
  const closeButton = el("button.close", { onclick: close, "aria-label": "Close", title: "Close (Esc)" }, "✕");
  const header = el("header", {}, el("h2", {}, panel.title), el("span.tools", {}, closeButton));
  const node = el("aside.drawer.stack", { "aria-label": panel.title }, header, board.build(panel.panels));
  board.onKey(node, (event) => {
    if (event.key === "Escape") close();
  });
  if (panel.pair) hideWhenOutdated(board, node, panel.pair);
  return node;
}

// A pair's drawer goes as soon as another term is asked for, since the server's answer may be slow.
function hideWhenOutdated(board, node, pair) {
  const keepOnlyFor = ({ term, candidate = pair.candidate }) => {
    const isOutdated = term !== pair.term || candidate !== pair.candidate;
    if (isOutdated && node.contains(document.activeElement)) placeInLists(board)?.focus({ preventScroll: true });
    node.hidden = isOutdated;
  };
  board.listen("kindof-asked", (event) => keepOnlyFor(event.detail));
  board.listen("popstate", () => {
    const address = new URLSearchParams(location.search);
    keepOnlyFor({ term: address.get("term") ?? pair.term, candidate: address.get("candidate") });
  });
}

// A pair's grade on the run's fixed scale.
function gaugePanel(board, panel) {
  const run = board.runs[panel.run];
  const [low, high] = run.scale;
  const percentage = (100 * (panel.value - low)) / (high - low);
  const decimals = high > 1 ? 1 : 2;
  return el(
    "div.gauge",
    { style: tinted(run) },
    el("span.run", {}, run.label),
    el("b", {}, panel.value.toFixed(decimals)),
    run.givesProbabilities ? "probability" : `of ${high}`,
    el("span.meter", {}, el("span.bar", { style: `width: ${percentage}%` })),
  );
}

function evidencePanel(board, panel) {
  const run = board.runs[panel.run];
  const groups = panel.groups.flatMap((group) => [el("h4", {}, group.heading), ...group.quotes.map(scoredQuote)]);
  return el(
    "section.figure.evidence",
    { style: tinted(run) },
    el("h3.run", {}, `${run.label}: the evidence`),
    el("p.note", {}, panel.summary),
    groups,
  );
}

function scoredQuote(quote) {
  if (!quote.figure) return el("div.quote.plain", {}, quotedSentence(quote));
  return el("div.quote", {}, el("b.number", {}, quote.figure), quotedSentence(quote));
}

function quotedSentence({ before, marked, after, source }) {
  return el("p", {}, before, el("mark", {}, marked), after, el("small", {}, source));
}

// A term's best definition, with any others folded away.
function definitionPanel(board, panel) {
  const [best, ...others] = panel.quotes.map(quotedSentence);
  const more = others.length > 0 && el("details", {}, el("summary.note", {}, `${others.length} more`), others);
  return el("section.definition", { "aria-label": "Definition" }, best, more);
}
