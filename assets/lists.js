// Candidate lists, side by side or short. app/panels/lists.py describes their data.
// A row is made once for each word, then moved and refilled as α changes.

const PREFERS_NO_MOTION = matchMedia("(prefers-reduced-motion: reduce)").matches;
const ROW_SLIDE_MS = 140;
// Bars start this share of the scores' range below the worst score, so that the last row has a bar too.
const SCORE_BAR_MARGIN = 0.15;
const LIST_MOVES = {
  ArrowDown: { down: 1, across: 0 },
  ArrowUp: { down: -1, across: 0 },
  ArrowRight: { down: 0, across: 1 },
  ArrowLeft: { down: 0, across: -1 },
};

function listsPanel(board, panel) {
  const agreement = new ListAgreement(panel.columns.map((column) => board.runs[column.run]));
  const columns = panel.columns.map((column) => listColumn(board, column, agreement));
  const node = el("div.cards.lists", {}, columns);

  for (const type of ["mouseover", "focusin"]) {
    node.addEventListener(type, (event) => highlightWord(node, event.target.closest("[data-word]")?.dataset.word));
  }
  for (const type of ["mouseout", "focusout"]) {
    node.addEventListener(type, () => highlightWord(node, null));
  }
  node.addEventListener("keydown", moveListFocus);
  node.addEventListener("focusin", ({ target }) => {
    board.lastInLists = { run: target.closest(".column").dataset.run, focusKey: target.dataset.focus };
  });
  const notices = panel.notices.map((notice) => el("p.note.notice", {}, notice));
  return notices.length ? el("div", {}, notices, node) : node;
}

// Where the focus goes when its control is gone: to the candidate that last had it, or else to the top of that list.
// A column that is still at work holds the focus itself, until its list comes.
function placeInLists(board) {
  const { run, focusKey } = board.lastInLists ?? {};
  const columns = [...board.root.querySelectorAll(".lists .column")];
  const column = columns.find((node) => node.dataset.run === run) ?? columns[0];
  return board.control(focusKey) ?? column?.querySelector("button.word") ?? column;
}

// Lists of several terms under one run, without scores or counts.
function shortListsPanel(board, panel) {
  const shortList = (column) => {
    const count = el("small", {}, compactNumber.format(column.count), column.thin && " ⚠ thin");
    const heading = el("h4", { title: column.notes.join(" ") }, column.term, count);
    return el("div", {}, heading, doubtNote(column), rankedList(board, column));
  };
  const texts = panel.columns.flatMap((column) => [column.term, ...(column.words ?? []).map((word) => word.text)]);
  return el("div.short", { style: `--letters: ${longestWord(texts.join(" "))}` }, panel.columns.map(shortList));
}

// Lights a word's row in every column.
function highlightWord(lists, word) {
  for (const row of lists.querySelectorAll("[data-word]")) {
    row.classList.toggle("lit", row.dataset.word === word);
  }
}

// Arrow keys move between rows and columns, so that Tab need not pass every row.
function moveListFocus(event) {
  const row = event.target.closest("[data-word]");
  const move = LIST_MOVES[event.key];
  if (!row || !move) return;
  event.preventDefault();

  const list = row.parentElement;
  const lists = [...event.currentTarget.querySelectorAll("ol")];
  const nextList = lists[lists.indexOf(list) + move.across];
  const nextPlace = [...list.children].indexOf(row) + move.down;
  nextList?.children[nextPlace]?.querySelector(".word").focus();
}

function listColumn(board, column, agreement) {
  const run = board.runs[column.run];
  const notes = el("p.note", {}, doubtNote(column), " ", column.notes.join(" "));
  return el(
    "section.card.column",
    { style: tinted(run), "data-run": run.id, "data-method": run.method, tabindex: -1 },
    runHeading(run),
    el("p.about", {}, run.explanation),
    run.alpha ? slider(board, run) : el("div.slider.none", {}, inPlaceOfSlider(run, column)),
    el("div.caption", {}, notes, column.frames && listHeadings(board, run, column)),
    rankedList(board, column, agreement),
  );
}

function doubtNote(column) {
  return column.doubt && el("strong.doubt", {}, column.doubt);
}

// A score is a probability only until α is added to it.
function listHeadings(board, run, column) {
  const score = el("span");
  board.follow(run.id, (step) => {
    const isProbability = run.givesProbabilities && !run.alpha?.grid[step];
    score.textContent = isProbability ? "probability" : "score";
  });
  const last = el("span", {}, column.words[0].voters ? "votes" : "count");
  return el("div.headings", { "aria-hidden": "true" }, score, last);
}

// For a run with no α: the key to its voters' colours if it is a blend, or else a line about its scale.
function inPlaceOfSlider(run, column) {
  const colourByVoter = new Map();
  for (const word of column.words ?? []) {
    for (const [title, colour] of word.parts ?? []) colourByVoter.set(title, colour);
  }
  if (colourByVoter.size) {
    return [...colourByVoter].map(([title, colour]) => el("span.run", { style: tinted({ colour }) }, title));
  }
  return run.scale ? `Scores from ${run.scale.join(" to ")}, with no α.` : "No α.";
}

// A list that follows its run's slider. A short list has no `agreement`.
function rankedList(board, column, agreement) {
  if (!column.frames) return el("p.reason", {}, column.reason);

  const run = board.runs[column.run];
  const list = el("ol.answer", { "aria-label": `${run.label}: candidates for ${column.term}` });
  list.classList.toggle("dimmed", Boolean(column.doubt));
  const homeOrder = column.frames[run.alpha?.home ?? 0].order;
  const rowByWord = [];
  let previousOrder = [];

  board.follow(run.id, (step) => {
    const { order, hundredths, thousandths } = column.frames[step];
    const scores = thousandths.map((score) => score / 1000);
    const [low, high] = run.scale ?? scoreBarRange(scores);
    const rows = order.map((word, place) => {
      rowByWord[word] ??= new CandidateRow(board, column, column.words[word], agreement);
      const row = rowByWord[word];
      row.showScore(scoreFigure(hundredths[place]), (scores[place] - low) / (high - low));
      row.showPlace(place, homeOrder.indexOf(word));
      if (previousOrder.includes(word)) row.slideUp(previousOrder.indexOf(word) - place);
      return row;
    });

    const reordered = order.some((word, place) => word !== previousOrder[place]);
    if (reordered) {
      list.replaceChildren(...rows.map((row) => row.node));
      agreement?.update(run, rows);
    }
    previousOrder = order;
  });
  return list;
}

function scoreFigure(hundredths) {
  return (hundredths / 100).toFixed(2).replace("-", "−");
}

// The scores of an empty bar and of a full one, for a run that has no fixed scale.
function scoreBarRange(scores) {
  const best = scores[0];
  const worst = scores.at(-1);
  const spread = best - worst || 1;
  return [worst - spread * SCORE_BAR_MARGIN, best];
}

// Shared by the columns of a panel, so that each row's dots can show which runs list its word.
class ListAgreement {
  constructor(runs) {
    this.runs = runs;
    this.rowsByRun = new Map(); // each a Map from a word's key to its row
  }

  makeDots() {
    const dots = this.runs.map((run) => el("i", { style: tinted(run) }));
    return el("span.agreement", {}, dots);
  }

  // Takes the rows that a run lists now, and renews the dots in every column.
  update(run, rows) {
    this.rowsByRun.set(run, new Map(rows.map((row) => [row.key, row])));
    for (const rowByKey of this.rowsByRun.values()) {
      for (const row of rowByKey.values()) this.markDots(row);
    }
  }

  markDots({ key, dots }) {
    const agreeing = this.runs.filter((run) => this.rowsByRun.get(run)?.has(key));
    dots.hidden = agreeing.length < 2;
    dots.title = `Listed by ${agreeing.map((run) => run.label).join(", ")}`;
    this.runs.forEach((run, index) => dots.children[index].classList.toggle("on", agreeing.includes(run)));
  }
}

// A word's row. Without `agreement`, it is a short list's row, and has only the rank, the word and its move.
class CandidateRow {
  constructor(board, column, word, agreement) {
    const explore = () => board.tell({ follow: word.text });
    this.key = word.key;
    this.interactive = board.interactive;
    this.rank = el("span.rank");
    this.label = board.interactive ? wordButton(board, column, word, explore) : plainWord(word);
    this.move = el("span.move");
    this.dots = agreement?.makeDots();
    this.bar = scoreBar(word.parts);
    this.isGraded = !word.noGrade;
    this.score = el("span.score", { title: word.noGrade }, word.noGrade && "–");

    const count = word.voters ? voteCount(word.voters) : corpusCount(word);
    const hit = word.gold && el("span.hit", { title: "A hypernym in the gold set" }, "✓");
    const meter = el("span.meter", {}, this.isGraded && this.bar);
    this.node = el(
      word.gold ? "li.gold" : "li",
      { "data-word": word.key },
      this.rank,
      el("span.label", { style: `--letters: ${longestWord(word.text)}` }, this.label, scoredAsNote(word)),
      agreement && board.interactive && exploreButton(word, explore),
      el("span.figures", {}, hit, this.move, agreement && [this.dots, meter, this.score, count]),
    );
  }

  // `share` is how much of the bar is filled, from 0 to 1.
  showScore(figure, share) {
    if (!this.isGraded) return;
    this.score.textContent = figure;
    this.bar.style.width = `${100 * share}%`;
  }

  // `homePlace` is where the word stands at the α at which the slider starts, or -1 if it is not listed there.
  showPlace(place, homePlace) {
    this.rank.textContent = place + 1;
    this.label.tabIndex = this.interactive && place === 0 ? 0 : -1; // Tab stops at each list's first row only

    if (homePlace === -1) this.showMove("new", "up");
    else if (place < homePlace) this.showMove(`▲${homePlace - place}`, "up");
    else if (place > homePlace) this.showMove(`▼${place - homePlace}`, "down");
    else this.showMove("", "down");
  }

  showMove(text, direction) {
    this.move.textContent = text;
    this.move.className = `move ${direction}`;
  }

  // Animates the row's arrival from `places` rows further down. A negative number slides it down.
  slideUp(places) {
    if (places === 0 || PREFERS_NO_MOTION) return;
    this.node.animate({ transform: [`translateY(${places * 100}%)`, "none"] }, ROW_SLIDE_MS);
  }
}

function plainWord(word) {
  return el("span.word", { title: word.text }, word.text);
}

// A click asks why the word is listed. The key U explores the word itself.
function wordButton(board, column, word, explore) {
  const askWhy = { set: { term: column.term, candidate: word.text, reverse: false }, page: "Explore" };
  const properties = {
    onclick: () => board.tell(askWhy),
    onkeydown: (event) => {
      if (event.key === "u") explore();
    },
    title: `Why “${word.text}”?`,
    "data-focus": `${column.run} ${column.term} ${word.key}`, // by which the board restores the focus after a redraw
  };
  return el("button.word", properties, word.text);
}

function scoredAsNote({ scoredAs, noGrade }) {
  if (scoredAs) return el("small.scored-as", { title: noGrade ?? `Scored as “${scoredAs}”.` }, `as “${scoredAs}”`);
  return noGrade && el("small.scored-as", { title: noGrade }, "same word");
}

function exploreButton(word, explore) {
  const properties = {
    onclick: explore,
    tabindex: -1,
    title: `Explore “${word.text}” (U)`,
    "aria-label": `Explore ${word.text}`,
  };
  return el("button.follow", properties, "↑");
}

// In a blend, the bar is divided among the voters. Each of `parts` is [title, colour, percentage].
function scoreBar(parts) {
  if (!parts) return el("span.bar");
  const segments = parts.map(([, colour, share]) => el("i", { style: `flex: ${share}; background: ${colour}` }));
  const shares = parts.map(([title, , share]) => `${title} ${share}%`);
  return el("span.bar", { title: shares.join(", ") }, segments);
}

function voteCount({ count, sentence }) {
  return el("span.count.votes", { title: sentence }, count);
}

function corpusCount(word) {
  const title = `${word.count.toLocaleString("en")} in the corpus`;
  return el("span.count", { title }, compactNumber.format(word.count));
}
