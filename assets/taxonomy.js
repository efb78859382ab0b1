// The Taxonomy page's panels: the progress bar, the review queue and the tree.
//
// The server draws the panels anew after each verdict, so what must outlast that is kept on the board:
//   reviewQueue  the card on show, and what is being typed on it
//   lastClick    the latest click, to tell a double click
//   sentences    the evidence that was fetched last, as { query, node }
//   closedTerms  the tree's folded branches

const DOUBLE_CLICK_MS = 350;
const DOUBLE_CLICK_PIXELS = 8;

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

// A click changes what lies under the pointer, so the second half of a double click would act on something unseen.
function guardClicks(board, node) {
  const ignoreSecondClick = (event) => {
    if (!event.detail || !event.target.closest("button")) return; // a key's click has no detail
    const last = board.lastClick;
    board.lastClick = event;
    const isSoon = last && event.timeStamp - last.timeStamp < DOUBLE_CLICK_MS;
    const isRepeat = isSoon && Math.hypot(event.x - last.x, event.y - last.y) < DOUBLE_CLICK_PIXELS;
    if (event.detail === 1 && !isRepeat) return;
    event.preventDefault();
    event.stopPropagation();
  };
  node.addEventListener("click", ignoreSecondClick, true);
  node.addEventListener("pointerdown", () => board.hold()); // a button that is replaced while down loses its click
}

function reviewPanel(board, panel) {
  return new Review(board, panel).node;
}

class Review {
  constructor(board, panel) {
    this.board = board;
    this.panel = panel;
    this.node = el("div.review");
    this.queue = reviewQueueOf(board);
    this.queue.receive(panel);
    this.queue.redraw = () => this.draw();
    board.onClear(() => {
      this.rememberSelection();
      this.queue.redraw = () => {};
    });
    board.onKey(this.node, (event) => this.onKey(event), true);
    guardClicks(board, this.node);
    this.draw();
  }

  onKey(event) {
    const inTextBox = event.target.closest("input:not([type=checkbox], [type=radio]), textarea");
    const popoverIsOpen = document.querySelector("[data-testid=stPopoverBody]")?.checkVisibility();
    if (inTextBox || popoverIsOpen || event.ctrlKey || event.metaKey || event.altKey) return;

    const { queue } = this;
    if (event.key === "Escape" && queue.typing) this.closeNameBox();
    const shortcut = this.shortcuts[event.key.toLowerCase()];
    const isDiverted = (queue.pause || queue.typing) && event.key.length === 1;
    if (!shortcut && !isDiverted) return;

    event.stopPropagation(); // Streamlit takes R for a rerun
    if (queue.pause) {
      queue.startPause();
    } else if (queue.typing) {
      this.input.focus(); // a name goes into the open box, even after a click beside it
    } else {
      event.preventDefault();
      if (!event.repeat) shortcut();
    }
  }

  draw() {
    const { queue } = this;
    this.rememberSelection();
    this.shortcuts = {}; // by key, what it does; the buttons add themselves
    queue.chooseCard();

    const item = queue.card;
    const main = el("div.stack");
    const beside = el("div.stack"); // notices go here, where they are in sight and do not move the card
    if (queue.pause) {
      main.append(el("p.question", {}, "That was refused. Going back…"));
    } else {
      const card = item ? this.proposalCard(item) : el("p.question", {}, this.emptyText());
      main.append(card, el("div.buttons", {}, this.undoButton()));
      beside.append(this.board.outbox.node, item ? this.sentenceBox(item) : "");
    }
    const lines = queue.later().map((laterItem) => this.queueLine(laterItem));
    const next = el("section.next", {}, el("h4", {}, "Next"), el("ol", {}, lines));
    this.node.replaceChildren(main, beside, next);
  }

  emptyText() {
    if (this.board.outbox.underWay().length) return "Waiting for the server…";
    if (this.queue.items().length) return "The proposals are being looked up…";
    return this.panel.waiting ? "…" : "Every term is placed. Look at the tree, or export it.";
  }

  // A handler that makes a change and shows it.
  drawingAfter(change) {
    return () => {
      change();
      this.draw();
    };
  }

  queueLine(item) {
    const onclick = this.drawingAfter(() => this.queue.turnTo(item.term));
    const proposal = item.proposed && item.options[0];
    const name = el("span", {}, item.text, proposal && el("small", {}, ` → ${proposal.text}`));
    const chance = proposal && chanceText(proposal.chance);
    return el("li", {}, el("button", { onclick, "data-term": item.term }, name, chance));
  }

  undoButton() {
    const step = this.queue.undoable();
    const label = step ? `Undo ${stepText(step)}` : "Undo";
    return this.button("z", label, step && (() => this.queue.undo(step)));
  }

  proposalCard(item) {
    const { queue } = this;
    const proposal = item.proposed ? item.options[0] : undefined;
    const parent = proposal ? `${proposal.text}?` : "…";
    const heading = el("h2", {}, item.text, el("small", {}, " is a kind of "), parent);
    const note = el("p.note", {}, `Unreviewed. ${item.about}`);

    const options = item.options.map((option, place) =>
      el(option === proposal ? "li.proposed" : "li", {}, this.optionButton(place + 1, option)),
    );
    const buttons = [
      this.button("a", "Accept", proposal && (() => queue.give("accept", proposal))),
      this.button("r", "Reject", proposal && (() => queue.give("reject", proposal))),
      this.button("p", "Another parent", () => queue.askForName("accept")),
      this.button("s", "Same as", () => queue.askForName("same")),
      this.button("t", "Top level", () => queue.give("top")),
      this.button("n", "Later", queue.later().length > 0 && (() => queue.skip())),
    ];
    const nameBox = queue.typing && this.nameBox(queue.typing);

    const parts = [heading, note, el("ol", {}, options), el("div.buttons", {}, buttons), nameBox];
    return el("section.card.proposal", { "aria-label": "Proposal", "data-term": item.term }, parts);
  }

  optionButton(number, option) {
    const onclick = this.drawingAfter(() => this.queue.give("accept", option));
    this.shortcuts[number] = onclick;
    const badge = option.new && el("span.badge", { title: "It joins the list if you accept it" }, "new");
    const name = el("span.name", {}, option.text, badge, el("small", {}, option.backers.join(" · ")));
    return el("button", { onclick }, el("kbd", {}, number), name, chanceText(option.chance));
  }

  // Without `change`, the button is disabled.
  button(key, label, change) {
    const onclick = change && this.drawingAfter(change);
    this.shortcuts[key] = onclick;
    return el("button.chip", { onclick, disabled: !onclick }, el("kbd", {}, key.toUpperCase()), label);
  }

  closeNameBox() {
    this.queue.typing = undefined;
    this.draw();
  }

  // The box is drawn anew whenever the server answers.
  rememberSelection() {
    if (!this.input?.isConnected) return;
    this.inputsTyping.selection = [this.input.selectionStart, this.input.selectionEnd];
  }

  nameBox(typing) {
    const onkeydown = (event) => {
      const name = event.target.value.trim();
      if (event.isComposing) return; // Enter and Escape belong to the input method
      if (event.repeat && !typing.hasBegun) {
        event.preventDefault(); // the key that opened the box is still down
      } else if (event.key === "Enter" && name) {
        this.queue.give(typing.action, { term: name, text: name, typed: true });
        this.draw();
      } else if (event.key === "Escape") {
        this.closeNameBox();
      } else {
        typing.hasBegun = true;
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
    this.input = input;
    this.inputsTyping = typing;

    // It can take the focus only once it is in the page.
    queueMicrotask(() => {
      input.focus();
      input.setSelectionRange(...typing.selection);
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
      .then((groups) => node.append(...sentenceGroups(groups)))
      .catch(() => {
        node.append(el("p.note", {}, "The sentences could not be fetched."));
        this.board.sentences = undefined; // the next draw tries again
      });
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
  guardClicks(board, tree);
  const queue = reviewQueueOf(board);
  if (queue.card) queue.turnTo(queue.card.term); // it is out of sight, so it may be brought up to date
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
  const header = el("header", {}, el("h3", {}, "Tree"), tools);
  return el("section.figure", { "aria-label": "Tree" }, header, board.outbox.node, tree);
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
function reviewButton(board, { term, text, unreviewed }) {
  if (!board.interactive) return null;
  const onclick = (event) => {
    event.preventDefault(); // a click in a summary would fold its branch
    const reopening = { verdicts: [["reopen", term]], step: { term, action: "reopen", names: [text] } };
    const id = board.outbox.send(unreviewed ? {} : reopening, term, { set: { stage: "review" } });
    reviewQueueOf(board).turnTo(term, id);
  };
  return el("button.quiet", { onclick }, unreviewed ? "review" : "reopen");
}
