// A run's α. It only chooses among steps that Python has ranked already.
function slider(board, run, saveable) {
  const { grid, home, origin, ends } = run.alpha;
  const reading = el("output");
  const reset = el("button.quiet", { onclick: () => board.choose(run.id, home) }, `back to ${showAlpha(grid[home])}`);
  const badge = el("span.badge", { title: run.alpha.about }, origin);
  const save = (text, keep) => el("button.chip", { onclick: () => board.tell({ save: run.id, keep }) }, text);
  const [keep, forget] = [save("Use this α", true), save("Forget", false)];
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
    reset.hidden = keep.hidden = step === home;
    forget.hidden = step !== home || origin !== "saved";
  });
  return el(
    "div.slider",
    {},
    el("div.reading", {}, reading, badge, reset, saveable && [keep, forget]),
    el("div.track", { style: `--home: ${home / (grid.length - 1)}` }, input),
    el("div.ends", {}, el("span", {}, `← ${ends[0]}`), el("span", {}, `${ends[1]} →`)),
  );
}

function runHeading(run) {
  return el("h3", {}, run.title, run.detail && el("small", {}, run.detail));
}

function slidersPanel(board, panel) {
  const cards = panel.runs.map((run) => cardPanel(board, { run, panels: [{ kind: "slider", run }] }));
  return el("div.cards.sliders", {}, cards);
}
