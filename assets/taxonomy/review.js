// The Review section: the card of one term, what speaks for its proposal, and the terms that come next.
//
// The server draws the panel anew after each verdict, so what must outlast that is kept in the board's `reviewQueue`.

function reviewPanel(board, panel) {
  return new Review(board, panel).node;
}

class Review {
  constructor(board, panel) {
    this.board = board;
    this.panel = panel;
    this.concepts = new ServedConcepts(panel.source);
    this.node = el("div.review");
    this.queue = reviewQueueOf(board);
    this.queue.receive(panel);
    this.queue.redraw = () => board.keepingFocus(() => this.draw());
    board.onClear(() => {
      this.queue.redraw = () => {};
    });
    board.onKey(this.node, (event) => this.onKey(event), true);
    guardClicks(board, this.node);
    this.draw();
  }

  onKey(event) {
    if (!isFreeKey(event)) return;
    const { queue } = this;
    if (event.key === "Escape" && queue.typing) this.drawingAfter(() => (queue.typing = undefined))();
    const key = event.key.toLowerCase();
    const isDiverted = queue.pause || queue.typing;
    if (isDiverted ? key.length > 1 : !(key in this.shortcuts)) return;

    event.stopPropagation(); // Streamlit takes R for a rerun
    if (queue.pause) {
      queue.startPause();
    } else if (queue.typing) {
      queue.typing.input.focus(); // a name goes into the open box, even after a click beside it
    } else {
      event.preventDefault();
      if (!event.repeat && this.shortcuts[key]) this.shortcuts[key]();
    }
  }

  draw() {
    const { queue } = this;
    this.shortcuts = {}; // by key, what it does; the buttons add themselves
    queue.chooseCard();

    const item = !queue.pause && queue.card;
    const decision = item ? this.proposal(item) : this.noCard();
    // Notices go beside the options, where they are in sight and do not move them.
    const evidence = item && evidenceBox(this.board, this.panel, item, this.lookedAt(item));
    const notices = !queue.pause && [this.board.outbox.node, this.correction(item)];
    const beside = el("div.stack", {}, notices, evidence);
    const undo = el("div.buttons", {}, !queue.pause && this.undoButton());
    const card = el("div.card.sheet", {}, el("div.stack", {}, decision, undo), beside);

    const lines = queue.later().map((laterItem) => this.queueLine(laterItem));
    const next = el("section.next", { hidden: !lines.length }, el("h4", {}, "Next"), el("ol", {}, lines));
    this.node.replaceChildren(card, next);
    queue.typing?.focus();
  }

  noCard() {
    const { queue, board } = this;
    const say = (text) => el("p.question", {}, text);
    if (queue.pause) return say("That was refused. Going back…");
    if (board.outbox.underWay().length) return say("Waiting for the server…");
    if (queue.items().length) {
      const onclick = this.drawingAfter(() => (queue.goesAhead = true));
      const ahead = el("div.buttons", {}, el("button.chip", { onclick }, "Start without them"));
      return el("div.stack", {}, say("The proposals are being looked up…"), ahead);
    }
    if (this.panel.waiting) return say("…");

    const way = (label, stage) => el("button.chip", { onclick: () => board.tell({ set: { stage } }) }, label);
    const ways = [way("Add terms", "add"), way("Look at the tree", "tree"), way("See the changes", "changes")];
    return el("div.stack", {}, say("Every term is placed."), el("div.buttons", {}, ways));
  }

  // A handler that makes a change and shows it.
  drawingAfter(change) {
    return (...values) => {
      change(...values);
      this.queue.redraw(); // which may be a later panel's by now
    };
  }

  queueLine(item) {
    const onclick = this.drawingAfter(() => this.queue.turnTo(item.term));
    const proposal = proposalOf(item);
    const sign = proposal?.same ? "=" : "→";
    const name = el("span", {}, item.text, proposal && el("small", {}, ` ${sign} ${proposal.text}`));
    const chance = proposal?.chance && chanceText(proposal.chance);
    return el("li", {}, el("button", { onclick, "data-term": item.term }, name, chance || ""));
  }

  undoButton() {
    const step = this.board.outbox.undoable();
    return this.button("z", undoLabel(step), step && (() => this.queue.undo(step)));
  }

  proposal(item) {
    const { queue } = this;
    const proposal = proposalOf(item);
    const options = item.options.map((option, place) => this.optionLine(item, option, place));
    this.shortcuts.arrowdown = this.drawingAfter(() => this.lookAlong(item, 1));
    this.shortcuts.arrowup = this.drawingAfter(() => this.lookAlong(item, -1));

    const buttons = [
      this.button("a", "Accept", proposal && (() => queue.choose(proposal))),
      this.button("r", "Reject", proposal && (() => queue.give("reject", proposal))),
      this.button("p", "Another parent", () => this.askForName("accept")),
      this.button("s", "Same as", () => this.askForName("same")),
      this.button("t", "Top level", () => queue.give("top")),
      this.button("d", "Drop", () => queue.give("drop")),
      this.button("n", "Later", queue.later().length > 0 && (() => queue.skip())),
    ];
    const doubt = !proposal && item.options.length > 0 && "No parent is likely enough to propose. ";
    const note = el("p.note", {}, doubt, item.about);
    const offer = el("div.offer", {}, this.question(item, proposal), note, queue.typing?.node ?? el("ol", {}, options));
    const parts = [offer, el("div.buttons", {}, buttons), this.rejections(item)];
    return el("section.proposal", { "aria-label": "Proposal", "data-term": item.term }, parts);
  }

  question(item, proposal) {
    if (!proposal) return el("h2", {}, item.text, el("small", {}, " is unplaced"));
    const relation = proposal.same ? " is already there, as " : " is a kind of ";
    return el("h2", {}, item.text, el("small", {}, relation), `${proposal.text}?`);
  }

  optionLine(item, option, place) {
    const onclick = this.drawingAfter(() => this.queue.choose(option));
    this.shortcuts[place + 1] = onclick;
    const badge = (option.same && "already there") || (option.new && "new group");
    const name = el("span.name", {}, option.text, badge && el("span.badge", {}, badge), el("small", {}, option.about));
    const chance = !option.same && chanceText(option.chance);
    const choose = el("button", { onclick }, el("kbd", {}, place + 1), name, chance);

    const look = {
      onclick: this.drawingAfter(() => (item.lookedAt = option.term)),
      "aria-label": `Look at ${option.text}`,
      "aria-pressed": String(option === this.lookedAt(item)),
      "data-focus": `look ${place}`,
    };
    return el(option === proposalOf(item) ? "li.proposed" : "li", {}, choose, el("button.look", look, "›"));
  }

  // The option whose evidence is on show.
  lookedAt(item) {
    return item.options.find((option) => option.term === item.lookedAt) ?? item.options[0];
  }

  lookAlong(item, step) {
    const place = item.options.indexOf(this.lookedAt(item));
    item.lookedAt = item.options[place + step]?.term ?? item.lookedAt;
  }

  rejections(item) {
    if (!item.rejected.length) return null;
    const takeBack = (other) => this.drawingAfter(() => this.queue.give("unreject", other));
    this.shortcuts.u = takeBack(item.rejected.at(-1));
    const chip = (other) => {
      const key = other === item.rejected.at(-1) && el("kbd", {}, "U");
      const properties = { onclick: takeBack(other), "aria-label": `Take back the rejection of ${other.text}` };
      return el("button.chip", properties, key, el("s", {}, other.text), " ↺");
    };
    return el("div.buttons.rejected", {}, el("span.note", {}, "Rejected:"), item.rejected.map(chip));
  }

  // Without `change`, the button is disabled.
  button(key, label, change) {
    this.shortcuts[key] = change && this.drawingAfter(change);
    return keyButton(key, label, this.shortcuts[key]);
  }

  // A name that was refused is offered again, selected, to be mended or typed over.
  askForName(action) {
    const refused = this.queue.refusedName();
    this.queue.typing = this.nameBox(action, refused?.action === action ? refused.names[1] : "");
  }

  nameBox(action, text) {
    const { queue } = this;
    return new NameBox({
      label: action === "same" ? "The concept that it is the same as" : "Its parent, from the list or new",
      text,
      concepts: this.concepts,
      except: queue.card.term,
      mayBeNew: action === "accept",
      onChoose: this.drawingAfter((other) => queue.give(action, other)),
      onClose: this.drawingAfter(() => (queue.typing = undefined)),
    });
  }

  // What a refused name may have meant, one click away.
  correction(item) {
    const step = item && !this.queue.typing && this.queue.refusedName();
    if (!step) return null;
    if (item.correction?.step !== step) item.correction = { step, box: this.nameBox(step.action, step.names[1]) };
    return item.correction.box.list;
  }
}

function proposalOf(item) {
  return item.proposed ? item.options[0] : undefined;
}
