// Terms to tick, with a button that sends the ticked ones. The ticks are kept on the board, so they outlast a redraw.

function ticksPanel(board, { terms }) {
  const ticked = (board.ticked ??= new Set());
  const chosen = () => terms.map(({ term }) => term).filter((term) => ticked.has(term));
  const add = el("button.chip.primary", { onclick: () => board.tell({ ticked: chosen() }) });
  const all = el("input", { type: "checkbox", onchange: () => tick(terms, all.checked) });
  const box = (entry) => el("input", { type: "checkbox", onchange: ({ target }) => tick([entry], target.checked) });
  const boxes = terms.map(box);

  function tick(entries, isOn) {
    for (const { term } of entries) ticked[isOn ? "add" : "delete"](term);
    boxes.forEach((input, place) => (input.checked = ticked.has(terms[place].term)));
    const count = chosen().length;
    all.checked = count === terms.length;
    add.disabled = !count;
    add.textContent = `Add ${figureText(count)} ${count === 1 ? "term" : "terms"}`;
  }
  tick([]);

  const line = ({ term, count, definition }, place) => {
    const texts = [el("b", {}, term), el("span.number", {}, figureText(count)), el("span.note", {}, definition)];
    return el("label", {}, boxes[place], texts);
  };
  const header = el("div.buttons", {}, el("label", {}, all, `All ${figureText(terms.length)}`), add);
  return el("section.ticks", { "aria-label": "Missing terms" }, header, el("div.lines", {}, terms.map(line)));
}
