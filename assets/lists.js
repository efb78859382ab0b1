// Candidate lists, side by side. A frame holds the order and the scores at one step of α.
const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;

function listsPanel(board, panel) {
  return el("div.cards", {}, panel.columns.map((column) => listColumn(board, panel, column)));
}

function listColumn(board, panel, column) {
  const run = board.runs[column.run];
  const noAlpha = () => el("div.slider.none", {}, run.scale ? `Grades from ${run.scale.join(" to ")}, with no α.` : "No α.");
  return el(
    "section.card.column",
    { style: tinted(run), "data-run": run.id, "data-method": run.method },
    runHeading(run),
    el("p.about", {}, run.explanation),
    run.alpha ? slider(board, run) : noAlpha(),
    el("div.answer", {}, column.frames ? rankedList(board, panel, run, column) : el("p.reason", {}, column.reason)),
    el("p.note", {}, column.notes.join(" ")),
  );
}

function rankedList(board, panel, run, column) {
  const list = el("ol", { "aria-label": `${run.label}: candidates for ${panel.term}` });
  const rows = [];
  const atHome = column.frames[run.alpha?.home ?? 0].order;
  let shown = [];
  board.follow(run.id, (step) => {
    const { order, scores } = column.frames[step];
    const [best, worst] = [scores[0], scores.at(-1)];
    const [low, high] = run.scale ?? [worst - (best - worst || 1) * 0.15, best];
    const placed = order.map((word, place) => {
      const row = (rows[word] ??= candidateRow(column.words[word]));
      const moved = atHome.includes(word) ? atHome.indexOf(word) - place : Infinity;
      row.rank.textContent = place + 1;
      row.score.textContent = scores[place].toFixed(2).replace("-", "−");
      row.bar.style.width = `${(100 * (scores[place] - low)) / (high - low)}%`;
      row.move.textContent = moved === Infinity ? "new" : moved ? `${moved > 0 ? "▲" : "▼"}${Math.abs(moved)}` : "";
      row.move.className = `move ${moved > 0 ? "up" : "down"}`;
      const slide = shown.includes(word) ? shown.indexOf(word) - place : 0;
      if (slide && !calm) row.node.animate({ transform: [`translateY(${slide * 100}%)`, "none"] }, 140);
      return row.node;
    });
    if (order.some((word, place) => word !== shown[place])) list.replaceChildren(...placed);
    shown = order;
  });
  const headings = el("div.headings", { "aria-hidden": "true" }, el("span", {}, "score"), el("span", {}, "count"));
  return [headings, list];
}

function candidateRow(word) {
  const [rank, move, bar, score] = [el("span.rank"), el("span.move"), el("span.bar"), el("span.score")];
  const node = el(
    word.gold ? "li.gold" : "li",
    { "data-word": word.key },
    rank,
    el("span.word", { title: word.text }, word.text),
    word.gold && el("span.hit", { title: "A hypernym in the gold set" }, "✓"),
    move,
    el("span.meter", {}, bar),
    score,
    el("span.count", { title: `${word.count.toLocaleString("en")} in the corpus` }, compactNumber.format(word.count)),
  );
  return { node, rank, move, bar, score };
}
