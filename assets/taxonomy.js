// The Taxonomy page. A verdict takes its term off the queue at once, and is sent again until the server confirms it.
const percent = (chance) => (chance < 0.005 ? "<1%" : `${Math.min(Math.round(100 * chance), 99)}%`);

function placedPanel(board, { placed, total }) {
  const bar = el("span.bar", { style: `width: ${(100 * placed) / total}%` });
  const count = `${placed.toLocaleString("en")} of ${total.toLocaleString("en")} placed`;
  return el("div.gauge.placed", {}, el("b", { role: "status" }, count), el("span.meter", {}, bar));
}

function reviewPanel(board, panel) {
  const node = el("div.review");
  // What is being read stays in front, however the server has reordered the queue meanwhile.
  const draw = () => {
    const gone = new Set(board.orders.map((order) => order.removes));
    const refused = (item, option) => board.orders.some(({ refuses }) => refuses?.[0] === item.term && refuses[1] === option.term);
    const queue = panel.queue
      .filter((item) => !gone.has(item.term))
      .map((item) => ({ ...item, options: item.options.filter((option) => !refused(item, option)) }))
      .sort((one, other) => (other.term === board.reading) - (one.term === board.reading));
    if (!queue[0]?.pending) board.reading = queue[0]?.term;
    const done = el("p.question", {}, panel.waiting ? "…" : "Every term is placed. Look at the tree, or export it.");
    const undo = () => {
      board.reading = undefined;
      board.order({ undo: true });
    };
    board.keys = { z: undo };
    const undoer = el("button.chip", { onclick: undo, disabled: !panel.undoable }, el("kbd", {}, "Z"), panel.undoable ? `Undo ${panel.undoable}` : "Undo");
    const pick = (item) => () => {
      board.reading = item.term;
      draw();
    };
    const line = (item) => {
      const first = item.proposed && item.options[0];
      return el("li", {}, el("button", { onclick: pick(item), "data-term": item.term }, el("span", {}, item.text, first && el("small", {}, ` → ${first.text}`)), first && percent(first.chance)));
    };
    const next = el("section.next", {}, el("h4", {}, "Next"), el("ol", {}, queue.slice(1).map(line)));
    node.replaceChildren(el("div.stack", {}, queue.length ? proposalCard(board, panel, queue, draw) : done, el("div.buttons", {}, undoer)), queue.length ? sentenceBox(board, panel, queue[0]) : el("div"), next);
  };
  board.onKey(node, (event) => {
    const elsewhere = event.target.closest("input:not([type=checkbox], [type=radio]), textarea") || document.querySelector("[data-testid=stPopoverBody]")?.checkVisibility();
    const busy = elsewhere || event.ctrlKey || event.metaKey || event.altKey || event.repeat;
    const action = !busy && board.keys[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation(); // Streamlit takes R for a rerun
    action();
  }, true);
  draw();
  return node;
}

function proposalCard(board, panel, [item, after], draw) {
  const proposal = item.proposed ? item.options[0] : undefined;
  const send = (order) => {
    board.typing = undefined;
    board.order(order);
    draw();
  };
  const place = (...verdicts) => send({ verdicts, removes: item.term, stay: after?.term });
  const ask = (action) => () => {
    board.typing = { term: item.term, action, text: "" };
    draw();
  };
  const actions = [
    ["a", "Accept", proposal && (() => place(["accept", item.term, proposal.term]))],
    ["r", "Reject", proposal && (() => send({ verdicts: [["reject", item.term, proposal.term]], refuses: [item.term, proposal.term], stay: item.term }))],
    ["p", "Another parent", ask("accept")],
    ["s", "Same as", ask("same")],
    ["t", "Top level", () => place(["top", item.term])],
    ["n", "Later", after && (() => send({ skip: item.term, removes: item.term, stay: after.term }))],
  ];
  const option = (one, place_) => {
    const choose = (board.keys[place_ + 1] = () => place(["accept", item.term, one.term]));
    const name = el("span.name", {}, one.text, one.new && el("span.badge", { title: "It joins the list if you accept it" }, "new"), el("small", {}, one.backers.join(" · ")));
    return el(one === proposal ? "li.proposed" : "li", {}, el("button", { onclick: choose }, el("kbd", {}, place_ + 1), name, percent(one.chance)));
  };
  const button = ([key, text, action]) => el("button.chip", { onclick: (board.keys[key] = action), disabled: !action }, el("kbd", {}, key.toUpperCase()), text);
  const heading = el("h2", {}, item.text, el("small", {}, " is a kind of "), proposal ? `${proposal.text}?` : "…");
  const typing = board.typing?.term === item.term && nameBox(board, panel, (name) => place([board.typing.action, item.term, name]), draw);
  return el("section.card.proposal", { "aria-label": "Proposal", "data-term": item.term }, heading, el("p.note", {}, `Unreviewed. ${item.about}`), el("ol", {}, item.options.map(option)), el("div.buttons", {}, actions.map(button)), typing);
}

function nameBox(board, panel, submit, draw) {
  const label = board.typing.action === "same" ? "The term that it is the same as" : "Its parent, from the list or new";
  const onkeydown = ({ key, target }) => {
    if (key === "Enter" && target.value.trim()) submit(target.value);
    if (key !== "Escape") return;
    board.typing = undefined;
    draw();
  };
  const oninput = ({ target }) => (board.typing.text = target.value);
  const input = el("input", { list: "kindof-terms", "aria-label": label, placeholder: `${label}, then Enter`, value: board.typing.text, onkeydown, oninput });
  queueMicrotask(() => {
    input.focus();
    input.setSelectionRange(input.value.length, input.value.length);
  });
  return el("div.box", {}, input, el("datalist", { id: "kindof-terms" }, panel.names.map((value) => el("option", { value }))));
}

// Fetched apart from the page, so that no verdict waits for a search of the corpus.
function sentenceBox(board, panel, item) {
  const query = `${new URLSearchParams({ corpus: panel.corpus, term: item.term, parent: item.options[0]?.term ?? "" })}`;
  if (board.sentences?.query === query) return board.sentences.node;
  const node = el("section.evidence", { "aria-label": "Evidence" });
  const quote = ({ before, marked, after, source }) => el("p", {}, before, el("mark", {}, marked), after, el("small", {}, source));
  const show = (groups) => node.append(...groups.flatMap(({ heading, quotes }) => [el("h4", {}, heading), ...quotes.map(quote)]), groups.length ? "" : el("p.note", {}, "No sentence to show."));
  fetch(`kindof/sentences?${query}`).then((answer) => answer.json()).then(show, () => show([]));
  board.sentences = { query, node };
  return node;
}

function treePanel(board, panel) {
  const closed = (board.closed ??= new Set());
  const levels = [el("div.tree")];
  for (const one of panel.nodes) {
    const opener = ({ term, unreviewed }) => {
      const onclick = (event) => {
        event.preventDefault();
        board.reading = term;
        board.order({ verdicts: unreviewed ? [] : [["reopen", term]], stay: term }, { set: { stage: "review" } });
      };
      return board.interactive && el("button.quiet", { onclick }, unreviewed ? "review" : "reopen");
    };
    const parts = [el("span", {}, one.text), one.children > 0 && el("small", {}, `(${one.children})`), one.remark && el("small", {}, one.remark)];
    parts.push(one.unreviewed && el("span.badge.unreviewed", {}, one.unreviewed));
    parts.push(one.listed && opener(one), ...one.same.flatMap((other) => [el("small", {}, `= ${other.text}`), opener(other)]));
    const ontoggle = ({ target }) => closed[target.open ? "delete" : "add"](one.term);
    const node = one.children ? el("details", { open: !closed.has(one.term), ontoggle }, el("summary", {}, parts)) : el("div.leaf", {}, parts);
    levels[one.depth].append((levels[one.depth + 1] = node));
  }
  const all = (open) => () => levels[0].querySelectorAll("details").forEach((node) => (node.open = open));
  const tools = el("span.tools", {}, el("button.quiet", { onclick: all(true) }, "Open all"), el("button.quiet", { onclick: all(false) }, "Close all"));
  return el("section.figure", { "aria-label": "Tree" }, el("header", {}, el("h3", {}, "Tree"), tools), levels[0]);
}
