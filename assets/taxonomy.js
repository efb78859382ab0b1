// The Taxonomy page's panels: the progress bar, the review queue and the tree.
//
// A verdict takes its term off the queue at once, and is sent again until the server confirms it. For that, an action
// carries two fields that the server ignores: `removes`, a term, and `rejects`, a term and its parent.
//
// The server draws the panels anew after each verdict, so what must outlast that is kept on the board:
//   termInReview  the term at the front of the queue
//   typing        the open box for a typed name, as { term, action, text }
//   sentences     the evidence that was fetched last, as { query, node }
//   closedTerms   the tree's folded branches

// A proposal is never certain, so it never reads 0% or 100%.
function chanceText(chance) {
  if (chance < 0.005) return "<1%";
  return `${Math.min(Math.round(100 * chance), 99)}%`;
}

function placedPanel(board, { placed, total }) {
  const count = el("b", { role: "status" }, `${placed.toLocaleString("en")} of ${total.toLocaleString("en")} placed`);
  const bar = el("span.bar", { style: `width: ${(100 * placed) / total}%` });
  return el("div.gauge.placed", {}, count, el("span.meter", {}, bar));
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

function reviewPanel(board, panel) {
  return new Review(board, panel).node;
}

class Review {
  constructor(board, panel) {
    this.board = board;
    this.panel = panel;
    this.node = el("div.review");
    board.onKey(this.node, (event) => this.onKey(event), true);
    this.draw();
  }

  onKey(event) {
    const inTextBox = event.target.closest("input:not([type=checkbox], [type=radio]), textarea");
    const popoverIsOpen = document.querySelector("[data-testid=stPopoverBody]")?.checkVisibility();
    if (inTextBox || popoverIsOpen || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;

    const shortcut = this.shortcuts[event.key.toLowerCase()];
    if (!shortcut) return;
    event.preventDefault();
    event.stopPropagation(); // Streamlit takes R for a rerun
    shortcut();
  }

  draw() {
    this.shortcuts = {}; // by key, what it does; the buttons add themselves
    const [item, ...later] = this.queue();
    if (!item?.pending) this.board.termInReview = item?.term;

    const emptyText = this.panel.waiting ? "…" : "Every term is placed. Look at the tree, or export it.";
    const card = item ? this.proposalCard(item, later[0]) : el("p.question", {}, emptyText);
    const main = el("div.stack", {}, card, el("div.buttons", {}, this.undoButton()));
    const evidence = item ? this.sentenceBox(item) : el("div");
    const lines = later.map((laterItem) => this.queueLine(laterItem));
    const next = el("section.next", {}, el("h4", {}, "Next"), el("ol", {}, lines));
    this.node.replaceChildren(main, evidence, next);
  }

  // The server's queue, as it will be once the unconfirmed actions have arrived.
  queue() {
    const actions = this.board.outbox.actions;
    const removed = new Set(actions.map((action) => action.removes));
    const isRejected = (item, option) =>
      actions.some(({ rejects }) => rejects?.term === item.term && rejects.parent === option.term);
    const items = this.panel.queue
      .filter((item) => !removed.has(item.term))
      .map((item) => ({ ...item, options: item.options.filter((option) => !isRejected(item, option)) }));

    // What is being read stays in front, however the server has reordered the queue meanwhile.
    const inReview = (item) => item.term === this.board.termInReview;
    return [...items.filter(inReview), ...items.filter((item) => !inReview(item))];
  }

  queueLine(item) {
    const onclick = () => {
      this.board.termInReview = item.term;
      this.draw();
    };
    const proposal = item.proposed && item.options[0];
    const name = el("span", {}, item.text, proposal && el("small", {}, ` → ${proposal.text}`));
    const chance = proposal && chanceText(proposal.chance);
    return el("li", {}, el("button", { onclick, "data-term": item.term }, name, chance));
  }

  undoButton() {
    const undo = () => {
      this.board.termInReview = undefined;
      this.board.outbox.send({ undo: true });
    };
    this.shortcuts.z = undo; // even if the button is disabled, a verdict may be on its way
    const { undoable } = this.panel;
    const label = undoable ? `Undo ${undoable}` : "Undo";
    return el("button.chip", { onclick: undo, disabled: !undoable }, el("kbd", {}, "Z"), label);
  }

  proposalCard(item, nextItem) {
    const proposal = item.proposed ? item.options[0] : undefined;
    const parent = proposal ? `${proposal.text}?` : "…";
    const heading = el("h2", {}, item.text, el("small", {}, " is a kind of "), parent);
    const note = el("p.note", {}, `Unreviewed. ${item.about}`);

    const options = item.options.map((option, place) => {
      const accept = () => this.place(item, nextItem, "accept", option.term);
      return el(option === proposal ? "li.proposed" : "li", {}, this.optionButton(place + 1, option, accept));
    });
    const buttons = [
      this.button("a", "Accept", proposal && (() => this.place(item, nextItem, "accept", proposal.term))),
      this.button("r", "Reject", proposal && (() => this.reject(item, proposal))),
      this.button("p", "Another parent", () => this.askForName(item, "accept")),
      this.button("s", "Same as", () => this.askForName(item, "same")),
      this.button("t", "Top level", () => this.place(item, nextItem, "top")),
      this.button("n", "Later", nextItem && (() => this.skip(item, nextItem))),
    ];
    const nameBox = this.board.typing?.term === item.term && this.nameBox(item, nextItem);

    const parts = [heading, note, el("ol", {}, options), el("div.buttons", {}, buttons), nameBox];
    return el("section.card.proposal", { "aria-label": "Proposal", "data-term": item.term }, parts);
  }

  optionButton(number, option, onclick) {
    this.shortcuts[number] = onclick;
    const badge = option.new && el("span.badge", { title: "It joins the list if you accept it" }, "new");
    const name = el("span.name", {}, option.text, badge, el("small", {}, option.backers.join(" · ")));
    return el("button", { onclick }, el("kbd", {}, number), name, chanceText(option.chance));
  }

  // Without `onclick`, the button is disabled.
  button(key, label, onclick) {
    this.shortcuts[key] = onclick;
    return el("button.chip", { onclick, disabled: !onclick }, el("kbd", {}, key.toUpperCase()), label);
  }

  // Gives a verdict that takes the item off the queue.
  place(item, nextItem, action, otherTerm = "") {
    this.act({ verdicts: [[action, item.term, otherTerm]], removes: item.term, stay: nextItem?.term });
  }

  reject(item, option) {
    const rejects = { term: item.term, parent: option.term };
    this.act({ verdicts: [["reject", item.term, option.term]], rejects, stay: item.term });
  }

  skip(item, nextItem) {
    this.act({ skip: item.term, removes: item.term, stay: nextItem.term });
  }

  act(action) {
    this.board.typing = undefined;
    this.board.outbox.send(action);
    this.draw();
  }

  askForName(item, action) {
    this.board.typing = { term: item.term, action, text: "" };
    this.draw();
  }

  nameBox(item, nextItem) {
    const { typing } = this.board;
    const onkeydown = ({ key, target }) => {
      if (key === "Enter" && target.value.trim()) {
        this.place(item, nextItem, typing.action, target.value);
      } else if (key === "Escape") {
        this.board.typing = undefined;
        this.draw();
      }
    };
    const oninput = ({ target }) => {
      typing.text = target.value;
    };
    const label = typing.action === "same" ? "The term that it is the same as" : "Its parent, from the list or new";
    const input = el("input", {
      list: "kindof-terms",
      "aria-label": label,
      placeholder: `${label}, then Enter`,
      value: typing.text,
      onkeydown,
      oninput,
    });

    // It can take the focus only once it is in the page.
    queueMicrotask(() => {
      input.focus();
      input.setSelectionRange(input.value.length, input.value.length);
    });
    const suggestions = this.panel.names.map((value) => el("option", { value }));
    return el("div.box", {}, input, el("datalist", { id: "kindof-terms" }, suggestions));
  }

  // The sentences are fetched apart from the page, so that no verdict waits for a search of the corpus.
  sentenceBox(item) {
    const parent = item.options[0]?.term ?? "";
    const query = new URLSearchParams({ corpus: this.panel.corpus, term: item.term, parent }).toString();
    if (this.board.sentences?.query === query) return this.board.sentences.node;

    const node = el("section.evidence", { "aria-label": "Evidence" });
    fetch(`kindof/sentences?${query}`)
      .then((response) => response.json())
      .catch(() => [])
      .then((groups) => node.append(...sentenceGroups(groups)));
    this.board.sentences = { query, node };
    return node;
  }
}

function sentenceGroups(groups) {
  if (!groups.length) return [el("p.note", {}, "No sentence to show.")];
  const sentence = ({ before, marked, after, source }) =>
    el("p", {}, before, el("mark", {}, marked), after, el("small", {}, source));
  return groups.flatMap(({ heading, quotes }) => [el("h4", {}, heading), ...quotes.map(sentence)]);
}

// The nodes come in depth-first order, each with its depth.
function treePanel(board, panel) {
  board.closedTerms ??= new Set();
  const tree = el("div.tree");
  const parentAtDepth = [tree];
  for (const entry of panel.nodes) {
    const node = entry.children ? treeBranch(board, entry) : el("div.leaf", {}, treeLabel(board, entry));
    parentAtDepth[entry.depth].append(node);
    parentAtDepth[entry.depth + 1] = node;
  }

  const foldButton = (label, open) => {
    const onclick = () => {
      for (const branch of tree.querySelectorAll("details")) branch.open = open;
    };
    return el("button.quiet", { onclick }, label);
  };
  const tools = el("span.tools", {}, foldButton("Open all", true), foldButton("Close all", false));
  return el("section.figure", { "aria-label": "Tree" }, el("header", {}, el("h3", {}, "Tree"), tools), tree);
}

function treeBranch(board, entry) {
  const ontoggle = ({ target }) => {
    if (target.open) board.closedTerms.delete(entry.term);
    else board.closedTerms.add(entry.term);
  };
  const summary = el("summary", {}, treeLabel(board, entry));
  return el("details", { open: !board.closedTerms.has(entry.term), ontoggle }, summary);
}

function treeLabel(board, entry) {
  const parts = [el("span", {}, entry.text)];
  if (entry.children) parts.push(el("small", {}, `(${entry.children})`));
  if (entry.remark) parts.push(el("small", {}, entry.remark));
  if (entry.unreviewed) parts.push(el("span.badge.unreviewed", {}, entry.unreviewed));
  if (entry.listed) parts.push(reviewButton(board, entry));
  for (const synonym of entry.same) {
    parts.push(el("small", {}, `= ${synonym.text}`), reviewButton(board, synonym));
  }
  return parts;
}

// Leads to the Review section, with this term in front. A term that was placed is reopened.
function reviewButton(board, { term, unreviewed }) {
  if (!board.interactive) return null;
  const onclick = (event) => {
    event.preventDefault(); // a click in a summary would fold its branch
    board.termInReview = term;
    const verdicts = unreviewed ? [] : [["reopen", term]];
    board.outbox.send({ verdicts, stay: term }, { set: { stage: "review" } });
  };
  return el("button.quiet", { onclick }, unreviewed ? "review" : "reopen");
}
