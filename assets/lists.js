// Candidate lists, side by side. A frame holds the order and the scores at one step of α.
const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;

function listsPanel(board, panel) {
  // Columns share this, so that each row can show which other columns hold its word.
  const group = { runs: panel.columns.map((column) => board.runs[column.run]), rows: new Map() };
  const node = el("div.cards.lists", {}, panel.columns.map((column) => listColumn(board, column, group)));
  const light = (event) => {
    const word = event.type.endsWith("out") ? null : event.target.closest("[data-word]")?.dataset.word;
    for (const row of node.querySelectorAll("[data-word]")) row.classList.toggle("lit", row.dataset.word === word);
  };
  for (const type of ["mouseover", "mouseout", "focusin", "focusout"]) node.addEventListener(type, light);
  node.addEventListener("keydown", walk);
  return node;
}

// Arrow keys move between rows and columns, so that Tab need not pass every row.
function walk(event) {
  const row = event.target.closest("[data-word]");
  const [down, across] = { ArrowDown: [1, 0], ArrowUp: [-1, 0], ArrowRight: [0, 1], ArrowLeft: [0, -1] }[event.key] ?? [];
  if (!row || down === undefined) return;
  event.preventDefault();
  const columns = [...event.currentTarget.querySelectorAll("ol")];
  const place = [...row.parentElement.children].indexOf(row) + down;
  columns[columns.indexOf(row.parentElement) + across]?.children[place]?.querySelector(".word").focus();
}

function listColumn(board, column, group) {
  const run = board.runs[column.run];
  const carriers = new Map(column.words?.flatMap((word) => word.parts ?? []).map(([title, colour]) => [title, colour]));
  const key = [...carriers].map(([title, colour]) => el("span.run", { style: `--run: ${colour}` }, title));
  const noAlpha = () => el("div.slider.none", {}, key.length ? key : run.scale ? `Scores from ${run.scale.join(" to ")}, with no α.` : "No α.");
  const headings = el("div.headings", { "aria-hidden": "true" }, el("span", {}, "score"), el("span", {}, "count"));
  return el(
    "section.card.column",
    { style: tinted(run), "data-run": run.id, "data-method": run.method },
    runHeading(run),
    el("p.about", {}, run.explanation),
    run.alpha ? slider(board, run) : noAlpha(),
    el("div.caption", {}, el("p.note", {}, column.notes.join(" ")), column.frames && headings),
    rankedList(board, column, group),
  );
}

function shortListsPanel(board, panel) {
  const one = (column) => {
    const heading = el("h4", { title: column.notes.join(" ") }, column.term, el("small", {}, compactNumber.format(column.count), column.thin && " ⚠ thin"));
    return el("div", {}, heading, rankedList(board, column));
  };
  return el("div.short", {}, panel.columns.map(one));
}

function rankedList(board, column, group) {
  if (!column.frames) return el("p.reason", {}, column.reason);
  const run = board.runs[column.run];
  const list = el("ol.answer", { "aria-label": `${run.label}: candidates for ${column.term}` });
  const rows = [];
  const atHome = column.frames[run.alpha?.home ?? 0].order;
  let shown = [];
  board.follow(run.id, (step) => {
    const { order, scores } = column.frames[step];
    const [best, worst] = [scores[0], scores.at(-1)];
    const [low, high] = run.scale ?? [worst - (best - worst || 1) * 0.15, best];
    const placed = order.map((word, place) => {
      const row = (rows[word] ??= candidateRow(board, column, column.words[word], group));
      const moved = atHome.includes(word) ? atHome.indexOf(word) - place : Infinity;
      row.rank.textContent = place + 1;
      row.score.textContent = scores[place].toFixed(2).replace("-", "−");
      row.bar.style.width = `${(100 * (scores[place] - low)) / (high - low)}%`;
      row.move.textContent = moved === Infinity ? "new" : moved ? `${moved > 0 ? "▲" : "▼"}${Math.abs(moved)}` : "";
      row.move.className = `move ${moved > 0 ? "up" : "down"}`;
      row.label.tabIndex = place || !board.interactive ? -1 : 0;
      const slide = shown.includes(word) ? shown.indexOf(word) - place : 0;
      if (slide && !calm) row.node.animate({ transform: [`translateY(${slide * 100}%)`, "none"] }, 140);
      return row;
    });
    if (order.some((word, place) => word !== shown[place])) {
      list.replaceChildren(...placed.map((row) => row.node));
      if (group) markAgreement(group, run, placed);
    }
    shown = order;
  });
  return list;
}

function markAgreement(group, run, placed) {
  group.rows.set(run, new Map(placed.map((row) => [row.key, row])));
  for (const row of [...group.rows.values()].flatMap((rows) => [...rows.values()])) {
    const holders = group.runs.filter((other) => group.rows.get(other)?.has(row.key));
    row.agreement.hidden = holders.length < 2;
    row.agreement.title = `Listed by ${holders.map((other) => other.label).join(", ")}`;
    group.runs.forEach((other, place) => row.agreement.children[place].classList.toggle("on", holders.includes(other)));
  }
}

function candidateRow(board, column, word, group) {
  const [rank, move, bar, score] = [el("span.rank"), el("span.move"), el("span.bar"), el("span.score")];
  if (word.parts) {
    bar.append(...word.parts.map(([, colour, share]) => el("i", { style: `flex: ${share}; background: ${colour}` })));
    bar.title = word.parts.map(([title, , share]) => `${title} ${share}%`).join(", ");
  }
  const why = () => board.tell({ set: { term: column.term, candidate: word.text, reverse: false }, page: "Explore" });
  const follow = () => board.tell({ follow: word.text });
  const clickable = { onclick: why, onkeydown: (event) => event.key === "u" && follow(), title: `Why “${word.text}”?` };
  const focus = { "data-focus": `${column.run} ${word.key}` };
  const label = board.interactive ? el("button.word", { ...clickable, ...focus }, word.text) : el("span.word", {}, word.text);
  const up = { onclick: follow, tabindex: -1, title: `Explore “${word.text}” (U)`, "aria-label": `Explore ${word.text}` };
  const agreement = el("span.agreement", {}, group?.runs.map((run) => el("i", { style: tinted(run) })));
  const count = el("span.count", { title: `${word.count.toLocaleString("en")} in the corpus` }, compactNumber.format(word.count));
  const node = el(
    word.gold ? "li.gold" : "li",
    { "data-word": word.key },
    rank,
    label,
    word.gold && el("span.hit", { title: "A hypernym in the gold set" }, "✓"),
    group && board.interactive && el("button.follow", up, "↑"),
    move,
    group && [agreement, el("span.meter", {}, bar), score, count],
  );
  return { key: word.key, node, label, rank, move, bar, score, agreement };
}
