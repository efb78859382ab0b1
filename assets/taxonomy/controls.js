// What the Taxonomy page's panels share: the wording of figures, and the small panels that give verdicts.

// A proposal is never certain, so it never reads 0% or 100%.
function chanceText(chance) {
  if (chance < 0.005) return "<1%";
  return `${Math.min(Math.round(100 * chance), 99)}%`;
}

function figureText(count) {
  return count.toLocaleString("en");
}

function undoLabel(step) {
  return step ? `Undo ${stepText(step)}` : "Undo";
}

function placedPanel(board, { placed, total, about }) {
  const note = el("span.note", {}, about);
  if (!total) return el("div.placed", {}, note);
  const count = el("b", { role: "status" }, `${figureText(placed)} of ${figureText(total)} placed`);
  const bar = el("span.bar", { style: `width: ${(100 * placed) / total}%` });
  return el("div.gauge.placed", {}, count, el("span.meter", {}, bar), note);
}

// Undo, and the notices of what is not saved, for the sections that have no card.
function undoPanel(board) {
  const { outbox } = board;
  const queue = reviewQueueOf(board);
  if (queue.card) queue.turnTo(queue.card.term); // it is out of sight, so it may be brought up to date

  const undo = () => {
    const step = outbox.undoable();
    if (step) outbox.undo(step);
  };
  const step = outbox.undoable();
  const button = el("div.buttons", { hidden: !board.interactive }, keyButton("z", undoLabel(step), step && undo));
  const node = el("div.undo", {}, button, outbox.node);
  guardClicks(board, node);
  board.onKey(node, (event) => {
    if (board.interactive && isFreeKey(event) && event.key.toLowerCase() === "z" && !event.repeat) undo();
  });
  return node;
}

// A table's cell that gives verdicts. `verdict_button` in app/panels/taxonomy/tables.py makes its data.
function verdictButton(board, { text, action }) {
  const onclick = ({ currentTarget }) => {
    currentTarget.disabled = true;
    board.outbox.send(action);
  };
  const node = el("span", {}, el("button.chip", { onclick }, text));
  guardClicks(board, node);
  return node;
}

// A pair's verdict in Explore's drawer. The server's answer draws the panel anew, so a warning that stays is true.
function verdictPanel(board, panel) {
  const node = el("div.stack", {}, el("p.note", {}, panel.text));
  const warning = el("p.problem", { role: "alert" }, "Not saved yet. If the server is away, try again when it is back.");
  const button = ({ text, message, given }) => {
    const onclick = () => {
      board.tell(message);
      setTimeout(() => node.append(warning), PATIENCE_MS);
    };
    return el("button.chip", { onclick, disabled: given }, text);
  };
  node.append(el("div.buttons", {}, panel.buttons.map(button)));
  return node;
}
