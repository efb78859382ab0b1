// A run's α. It only chooses among steps that Python has ranked already.
function slider(board, run) {
  const { grid, home, origin, ends } = run.alpha;
  const reading = el("output");
  const reset = el("button.quiet", { onclick: () => board.choose(run.id, home) }, `back to ${showAlpha(grid[home])}`);
  const badge = el("span.badge", { title: run.alpha.about }, origin);
  const input = el("input", {
    type: "range",
    min: 0,
    max: grid.length - 1,
    "aria-label": `α of ${run.label}`,
    "data-focus": `slider ${run.id}`,
    oninput: () => board.show(run.id, input.valueAsNumber),
    onchange: () => board.choose(run.id, input.valueAsNumber),
    onpointerdown: () => board.hold(),
  });
  board.follow(run.id, (step) => {
    input.value = step;
    input.setAttribute("aria-valuetext", showAlpha(grid[step]));
    reading.textContent = `α = ${showAlpha(grid[step])}`;
    badge.hidden = step !== home;
    reset.hidden = step === home;
  });
  return el(
    "div.slider",
    {},
    el("div.reading", {}, reading, badge, reset),
    el("div.track", { style: `--home: ${home / (grid.length - 1)}` }, input),
    el("div.ends", {}, el("span", {}, `← ${ends[0]}`), el("span", {}, `${ends[1]} →`)),
  );
}

function runHeading(run) {
  return el("h3", {}, run.title, run.detail && el("small", {}, run.detail));
}

function slidersPanel(board, panel) {
  const runs = panel.runs.map((id) => board.runs[id]).filter((run) => run.alpha);
  const card = (run) => el("section.card", { style: tinted(run), "data-run": run.id }, runHeading(run), slider(board, run));
  return el("div.cards", {}, runs.map(card));
}
