// A comparison's terms, one at a time. app/panels/slides.py describes their data.

// In lines of text: what a row of a list takes up on a slide, what lies above and below the lists, and a note.
const SLIDE_ROW_LINES = 1.6;
const SLIDE_MARGIN_LINES = 17;
const SLIDE_NOTE_LINES = 3;
const PREVIEW_KEYS = { ArrowRight: 1, ArrowLeft: -1 };
const PRESENTING_KEYS = { ...PREVIEW_KEYS, ArrowDown: 1, ArrowUp: -1, PageDown: 1, PageUp: -1 };
const ALPHA_KEYS = { "+": 1, "=": 1, "-": -1 };

// Shows one term at a time. With `exit`, the message that ends a presentation, it fills the screen.
// The present slide is kept on the board, so that it outlasts a redraw of the panel.
function slidesPanel(board, panel) {
  const presenting = Boolean(panel.exit);
  const heading = el("h2", { "aria-live": "polite" });
  const position = el("span.note");
  const note = el("p.term-note");
  const stage = el("div");
  const tabs = panel.slides.map((slide, index) => el("button.chip", { onclick: () => goTo(index) }, slide.term));
  let drawnSlide;

  function goTo(wanted) {
    board.slide = Math.max(0, Math.min(wanted, panel.slides.length - 1));
    const slide = panel.slides[board.slide];
    heading.replaceChildren(...termHeading(slide.term));
    note.textContent = slide.note;
    position.textContent = `${board.slide + 1} of ${panel.slides.length}`;
    tabs.forEach((tab, index) => tab.setAttribute("aria-current", index === board.slide));
    drawnSlide?.remove();
    drawnSlide = board.insert({ kind: "stack", panels: slide.panels }, stage, 0);
  }
  const advance = (by) => goTo(board.slide + by);
  const leave = () => board.tell(panel.exit);

  const tools = el(
    "span.tools",
    {},
    el("button.chip", { onclick: () => advance(-1), "aria-label": "Previous term", "data-repeats": "" }, "‹"),
    position,
    el("button.chip", { onclick: () => advance(1), "aria-label": "Next term", "data-repeats": "" }, "›"),
    presenting && el("button.quiet", { onclick: leave }, "Leave"),
  );
  const node = el(
    presenting ? "div.slides.stack.presenting" : "div.slides.stack",
    { style: slideTypeSize(panel, Object.keys(board.runs).length) },
    !presenting && el("nav", {}, tabs),
    el("header", {}, heading, tools),
    note,
    stage,
  );
  if (presenting) node.append(alphaKeys(board, node));

  goTo(board.slide ?? 0);
  board.onClear(() => drawnSlide.remove());

  const onKey = (event) => {
    const by = slidesMovedBy(event, presenting);
    if (by) {
      event.preventDefault(); // or a slider that has the focus would move too
      advance(by);
    }
    if (event.key === "Escape" && presenting) leave();
  };
  board.onKey(node, onKey);

  const turnToNotedTerm = ({ detail: term }) => {
    const index = panel.slides.findIndex((slide) => slide.term === term);
    if (index >= 0 && index !== board.slide) goTo(index);
  };
  addEventListener("kindof-note", turnToNotedTerm); // from drafts.js
  board.onClear(() => removeEventListener("kindof-note", turnToNotedTerm));
  dispatchEvent(new Event("kindof-slides"));
  return node;
}

function termHeading(term) {
  return [term, el("small", {}, " is a kind of …")];
}

// While presenting, + and − move one run's α: that of the run that was last touched, or chosen by its column's number.
// Returns the line that explains the keys.
function alphaKeys(board, slides) {
  const runs = Object.values(board.runs);
  const line = el("p.note.keys");

  function choose(run) {
    if (run?.alpha) board.keyedRun = run.id;
    const keyed = board.runs[board.keyedRun];
    const keys = [el("kbd", {}, "← →"), "term"];
    if (keyed) keys.push(el("kbd", {}, "− +"), `α of ${keyed.label}`);
    if (runs.filter((other) => other.alpha).length > 1) keys.push(el("kbd", {}, `1–${runs.length}`), "whose α");
    line.replaceChildren(...keys, el("kbd", {}, "Esc"), "leave");
  }

  choose(board.runs[board.keyedRun] ?? runs.find((run) => run.alpha));
  slides.addEventListener("focusin", ({ target }) => choose(board.runs[target.closest("[data-run]")?.dataset.run]));
  board.onKey(slides, (event) => {
    if (isBrowserShortcut(event)) return;
    choose(runs[Number(event.key) - 1]);
    const input = slides.querySelector(`[data-run="${board.keyedRun}"] input`);
    if (!input || !ALPHA_KEYS[event.key]) return;
    input.valueAsNumber += ALPHA_KEYS[event.key];
    input.dispatchEvent(new Event("change"));
  });
  return line;
}

// The inline style from which slides.css finds the largest type that lets all the lists fit.
function slideTypeSize({ rows, slides }, runCount) {
  const noteLines = slides.some((slide) => slide.note) ? SLIDE_NOTE_LINES : 0;
  const lines = rows * SLIDE_ROW_LINES + SLIDE_MARGIN_LINES + noteLines;
  return `--fit: ${100 / lines}vh; --columns: ${Math.max(runCount, 2)}`;
}

// Returns 1 for a key that goes forward, -1 for one that goes back, and 0 for any other.
function slidesMovedBy(event, presenting) {
  if (isBrowserShortcut(event)) return 0;
  if (presenting) return PRESENTING_KEYS[event.key] ?? 0;
  if (event.target.matches("input, textarea")) return 0; // the field needs the arrow keys
  return PREVIEW_KEYS[event.key] ?? 0;
}

function isBrowserShortcut(event) {
  return event.altKey || event.ctrlKey || event.metaKey;
}
