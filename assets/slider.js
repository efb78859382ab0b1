// The slider for a run's α. It only chooses among steps that Python has ranked already.
// Its home is the step at which it starts: the saved α, the tuned one or the default.
// More general is always to the right, so where the formula subtracts α, its values fall from left to right.

// With `saveable`, it has buttons that save the present α and forget a saved one.
function slider(board, run, saveable) {
  const { grid, home, origin, about, sign } = run.alpha;
  const lastStep = grid.length - 1;
  // From a step to the thumb's position, and back.
  const mirrored = (index) => (sign > 0 ? index : lastStep - index);

  const reading = el("output", { title: `score = raw score ${sign > 0 ? "+" : "−"} α log P(candidate)` });
  const originBadge = el("span.badge", { title: about }, origin);
  const goHome = () => board.choose(run.id, home);
  const homeButton = el("button.quiet", { onclick: goHome }, `back to ${showAlpha(grid[home])}`);
  const save = (alpha) => board.tell({ save: { run: run.id, alpha } });
  const saveButton = el("button.chip", { onclick: () => save(grid[board.steps[run.id]]) }, "Use this α");
  const forgetButton = el("button.chip", { onclick: () => save(null) }, "Forget");
  const input = el("input", {
    type: "range",
    min: 0,
    max: lastStep,
    "aria-label": `α of ${run.label}`,
    "data-focus": `slider ${run.id}`, // by which the board restores the focus after a redraw
    // The page follows a drag at once, and the server is told on release.
    oninput: () => board.show(run.id, mirrored(input.valueAsNumber)),
    onchange: () => board.choose(run.id, mirrored(input.valueAsNumber)),
    onpointerdown: () => board.hold(),
  });

  board.follow(run.id, (step) => {
    const alpha = showAlpha(grid[step]);
    input.value = mirrored(step);
    input.setAttribute("aria-valuetext", alpha);
    reading.textContent = `α = ${alpha}`;

    const atHome = step === home;
    originBadge.hidden = !atHome;
    homeButton.hidden = atHome;
    // These two keep their places while unseen, so that Forget never comes to lie where "Use this α" was clicked.
    saveButton.style.visibility = atHome ? "hidden" : "";
    forgetButton.style.visibility = atHome && origin === "saved" ? "" : "hidden";
  });

  return el(
    "div.slider",
    {},
    el("div.reading", {}, reading, originBadge, homeButton, saveable && el("span.saving", {}, saveButton, forgetButton)),
    el("div.track", { style: `--home: ${mirrored(home) / lastStep}` }, input),
    el("div.ends", {}, el("span", {}, "← more specific"), el("span", {}, "more general →")),
  );
}

function runHeading(run) {
  return el("h3", {}, run.title, run.detail && el("small", {}, run.detail));
}

// A card with a slider for each run.
function slidersPanel(board, panel) {
  const cards = panel.runs.map((runId) => cardPanel(board, { run: runId, panels: [{ kind: "slider", run: runId }] }));
  return el("div.cards.sliders", {}, cards);
}
