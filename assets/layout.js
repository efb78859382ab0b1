// Panels that hold other panels, and the small ones that go inside.
function cardPanel(board, panel) {
  const run = board.runs[panel.run];
  return el("section.card", { style: tinted(run), "data-method": run.method }, runHeading(run), board.build(panel.panels));
}

function buttonsPanel(board, panel) {
  const button = ({ text, message }) => el("button.chip", { onclick: () => board.tell(message) }, text);
  return el("div.buttons", {}, panel.buttons.map(button));
}

function drawerPanel(board, panel) {
  const close = () => board.tell(panel.close);
  const closer = el("button.close", { onclick: close, "aria-label": "Close", title: "Close (Esc)" }, "✕");
  const head = el("header", {}, el("h2", {}, panel.title), el("span.tools", {}, closer));
  const node = el("aside.drawer.stack", { "aria-label": panel.title }, head, board.build(panel.panels));
  board.onKey(node, (event) => event.key === "Escape" && close());
  return node;
}

function gaugePanel(board, panel) {
  const run = board.runs[panel.run];
  const [low, high] = run.scale;
  const bar = el("span.bar", { style: `width: ${(100 * (panel.value - low)) / (high - low)}%` });
  const grade = [el("b", {}, panel.value.toFixed(high > 1 ? 1 : 2)), `of ${high}`];
  return el("div.gauge", { style: tinted(run) }, el("span.run", {}, run.label), grade, el("span.meter", {}, bar));
}

function evidencePanel(board, panel) {
  const run = board.runs[panel.run];
  const quote = ({ figure, before, marked, after, source }) =>
    el("div.quote", {}, el("b.number", {}, figure), el("p", {}, before, el("mark", {}, marked), after, el("small", {}, source)));
  const groups = panel.groups.flatMap((group) => [el("h4", {}, group.heading), ...group.quotes.map(quote)]);
  const heading = el("h3.run", {}, `${run.label}: the evidence`);
  return el("section.figure.evidence", { style: tinted(run) }, heading, el("p.note", {}, panel.summary), groups);
}

// One term at a time. With `exit`, it fills the screen.
function slidesPanel(board, panel) {
  const [heading, stage] = [el("h2", { "aria-live": "polite" }), el("div")];
  const tabs = panel.slides.map((slide, place) => el("button.chip", { onclick: () => go(place) }, slide.term));
  const leave = () => board.tell(panel.exit);
  const step = (text, name, by) => el("button.chip", { onclick: () => go(board.slide + by), "aria-label": name }, text);
  const position = el("span.note");
  const tools = [step("‹", "Previous term", -1), position, step("›", "Next term", 1), panel.exit && el("button.quiet", { onclick: leave }, "Leave")];
  const parts = [!panel.exit && el("nav", {}, tabs), el("header", {}, heading, el("span.tools", {}, tools)), stage];
  // The type is as large as lets all the lists fit.
  const fit = `--fit: ${100 / (panel.rows * 1.6 + 16)}vh; --columns: ${Math.max(Object.keys(board.runs).length, 2)}`;
  const node = el(panel.exit ? "div.slides.stack.presenting" : "div.slides.stack", { style: fit }, parts);
  let drawn;
  const go = (wanted) => {
    board.slide = Math.max(0, Math.min(wanted, tabs.length - 1));
    const slide = panel.slides[board.slide];
    heading.replaceChildren(slide.term, el("small", {}, " is a kind of …"));
    position.textContent = `${board.slide + 1} of ${tabs.length}`;
    tabs.forEach((tab, place) => tab.setAttribute("aria-current", place === board.slide));
    drawn?.remove();
    drawn = board.insert({ kind: "stack", panels: slide.panels }, stage, 0);
  };
  go(board.slide ?? 0);
  board.onClear(() => drawn.remove());
  board.onKey(node, (event) => {
    const typing = event.target.matches("input, textarea");
    const by = { ...(panel.exit && { PageDown: 1, PageUp: -1 }), ...(!typing && { ArrowRight: 1, ArrowLeft: -1 }) }[event.key];
    if (by) {
      event.preventDefault();
      go(board.slide + by);
    }
    if (event.key === "Escape" && panel.exit) leave();
  });
  return node;
}
