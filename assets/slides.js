// A comparison's terms, one at a time. app/panels/slides.py describes their data.

// In lines of text: what a row of a list takes up on a slide, and what lies above and below the lists.
const SLIDE_ROW_LINES = 1.6;
const SLIDE_MARGIN_LINES = 16;

// Shows one term at a time. With `exit`, the message that ends a presentation, it fills the screen.
// The present slide is kept on the board, so that it outlasts a redraw of the panel.
function slidesPanel(board, panel) {
  const presenting = Boolean(panel.exit);
  const heading = el("h2", { "aria-live": "polite" });
  const position = el("span.note");
  const stage = el("div");
  const tabs = panel.slides.map((slide, index) => el("button.chip", { onclick: () => goTo(index) }, slide.term));
  let drawnSlide;

  function goTo(wanted) {
    board.slide = Math.max(0, Math.min(wanted, panel.slides.length - 1));
    const slide = panel.slides[board.slide];
    heading.replaceChildren(slide.term, el("small", {}, " is a kind of …"));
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
    { style: slideTypeSize(panel.rows, Object.keys(board.runs).length) },
    !presenting && el("nav", {}, tabs),
    el("header", {}, heading, tools),
    stage,
  );

  goTo(board.slide ?? 0);
  board.onClear(() => drawnSlide.remove());
  board.onKey(node, (event) => {
    const by = slidesMovedBy(event, presenting);
    if (by) {
      event.preventDefault();
      advance(by);
    }
    if (event.key === "Escape" && presenting) leave();
  });
  return node;
}

// The inline style from which kindof.css finds the largest type that lets all the lists fit.
function slideTypeSize(rowCount, runCount) {
  const lines = rowCount * SLIDE_ROW_LINES + SLIDE_MARGIN_LINES;
  return `--fit: ${100 / lines}vh; --columns: ${Math.max(runCount, 2)}`;
}

// Returns 1 for a key that goes forward, -1 for one that goes back, and 0 for any other.
function slidesMovedBy(event, presenting) {
  if (presenting && event.key === "PageDown") return 1;
  if (presenting && event.key === "PageUp") return -1;
  if (event.target.matches("input, textarea")) return 0; // the field needs the arrow keys
  if (event.key === "ArrowRight") return 1;
  if (event.key === "ArrowLeft") return -1;
  return 0;
}
