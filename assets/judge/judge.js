// The Judge section: the card of one term with its candidates to tick, and the list of all the terms.
//
// The server sends the panel anew after each tick, so the board keeps one `Judge`, and with it a half-typed word.

function judgePanel(board, panel) {
  board.judge ??= new Judge(board);
  return board.judge.receive(panel);
}

class Judge {
  constructor(board) {
    this.board = board;
    this.cards = new JudgeCards(board.outbox);
    this.shortcuts = {}; // by key, what it does; the buttons add themselves
    this.drafts = new Map(); // by term, what stands in its box
    this.node = el("div.judge", { tabindex: -1, "data-focus": "judge", onmousedown: (event) => this.onPress(event) });
    this.input = el("input", {
      "aria-label": "A missing hypernym",
      "data-focus": "missing",
      placeholder: "Missing? Type it",
      autocapitalize: "none",
      autocomplete: "off",
      enterkeyhint: "done",
      oninput: () => this.drafts.set(this.cards.term, this.input.value),
      onkeydown: (event) => this.onKeyInBox(event),
    });
    this.listTop = 0; // how far the list is scrolled, which it forgets whenever it is taken out of the page
    this.list = el("ol", { onscroll: () => (this.listTop = this.list.scrollTop) });
    guardClicks(board, this.node);
  }

  receive(panel) {
    const hasOpened = panel.open && !this.panel?.open;
    const hasClosed = !panel.open && this.panel?.open;
    this.panel = panel;
    this.cards.receive(panel);
    if (hasClosed) this.cards.turnTo(undefined); // going on starts at what is left to judge
    if (panel.open) this.board.onKey(this.node, (event) => this.onKey(event), true);
    if (hasOpened) queueMicrotask(() => this.takeFocus()); // or Enter would press the button that led here
    this.draw();
    return this.node;
  }

  takeFocus() {
    this.node.focus({ preventScroll: true });
  }

  // A clicked button does not get the focus, so Enter goes on meaning "next".
  onPress(event) {
    if (!event.target.closest("button")) return;
    event.preventDefault();
    this.takeFocus();
  }

  onKey(event) {
    const key = event.key.toLowerCase();
    if (!isFreeKey(event)) return;
    const isOnOtherControl = event.target.closest("a, button:not([role=checkbox]), summary");
    if (key === "enter" && isOnOtherControl) return;

    const digit = event.code.match(/^Digit(\d)$/)?.[1]; // some keyboards have other signs on those keys
    const shortcut = this.shortcuts[key] ?? this.shortcuts[digit];
    if (key.length === 1) event.stopPropagation(); // Streamlit takes R for a rerun
    if (!shortcut) return;
    event.preventDefault();
    if (!event.repeat) shortcut();
  }

  onKeyInBox(event) {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    this.takeFocus();
    if (event.key === "Escape") this.drafts.delete(this.cards.term);
    else if (this.input.value.trim()) this.addTyped();
    else this.cards.finish();
    this.redraw();
  }

  addTyped() {
    const typed = this.input.value.trim().replace(/\s+/g, " ");
    this.drafts.delete(this.cards.term);
    if (typed) this.cards.tick(typed, true);
  }

  // A handler that makes a change and shows it.
  drawingAfter(change) {
    return () => {
      change();
      this.redraw();
    };
  }

  redraw() {
    this.board.keepingFocus(() => this.draw());
  }

  draw() {
    this.shortcuts = {};
    const { open } = this.panel;
    const card = open ? this.cards.current() : undefined;
    const all = this.cards.all();
    const notices = this.board.outbox.node;
    const parts = open ? [this.progress(all), this.sheet(card, notices)] : [notices];

    this.list.replaceChildren(...all.map((other) => this.termLine(other, other.term === card?.term)));
    const heading = el("h4", {}, "Your terms", el("small", {}, "Click one to change its ticks"));
    this.node.replaceChildren(...parts, el("nav.terms", { "aria-label": "Terms" }, heading, this.list));
    this.node.classList.toggle("open", open);

    const hasTurned = card?.term !== this.drawnTerm;
    this.drawnTerm = card?.term;
    queueMicrotask(() => this.scroll(hasTurned)); // the board may have yet to put the node in
  }

  scroll(hasTurned) {
    const line = this.list.querySelector("[aria-current]");
    if (hasTurned && line) {
      this.listTop = line.offsetTop - this.list.clientHeight / 2;
      this.node.querySelector("h2").scrollIntoView({ block: "nearest" });
    }
    this.list.scrollTop = this.listTop;
  }

  progress(cards) {
    const judged = cards.filter((card) => !needsJudging(card)).length;
    const count = el("b", { role: "status" }, `${judged} of ${cards.length} judged`);
    const bar = el("span.bar", { style: `width: ${(100 * judged) / Math.max(cards.length, 1)}%` });
    const isLast = judged === cards.length;
    const hasResult = isLast || cards.filter((card) => card.finished).length >= this.panel.fewest;
    const onclick = () => this.board.outbox.send({ does: "close", isLast });
    const label = isLast ? "See the result" : "See the result so far";
    const stop = el("button.chip", { onclick, disabled: !hasResult, "data-focus": "result" }, label);
    return el("div.gauge.progress", {}, count, el("span.meter", {}, bar), stop);
  }

  sheet(card, notices) {
    if (!card) return el("section.card.sheet", {}, el("p.question", {}, "Every term is judged."), notices);
    const heading = el("h2", {}, card.term, el("small", {}, " is a kind of…"));
    const context = el("div.stack.context", {}, contextLines(card), this.skipNotice(), notices);
    const choices = card.ready ? this.choices(card) : el("div.choosing", {}, el("p.note", {}, this.panel.waiting));
    const properties = { "aria-label": "Term to judge", "data-term": card.term };
    return el("section.card.sheet", properties, heading, context, choices, this.buttons(card));
  }

  skipNotice() {
    const { cards } = this;
    const back = el("button.chip", { onclick: this.drawingAfter(() => cards.unskip()) }, "Put it back");
    return cards.skipped && el("p.note", {}, `Skipped “${cards.skipped}”. `, back);
  }

  choices(card) {
    const { keyed } = this.cards;
    const lines = keyed.map((candidate, place) => {
      const key = CHOICE_KEYS[place];
      const choice = choiceFor(card, candidate) ?? { candidate, ticked: false };
      const button = this.tickButton("button", choice, el("kbd", { "aria-hidden": "true" }, key));
      this.shortcuts[key] = () => button.click();
      return button;
    });
    const others = card.choices.filter((choice) => !keyed.includes(choice.candidate));
    const chips = others.map((choice) => this.tickButton("button.chip", choice));

    const isReopened = card.finished && others.some((choice) => !choice.typed) && needsJudging(card);
    const advice = isReopened ? "These are new since you judged it." : "Tick all that are true, even if general.";
    const hint = el("p.note", {}, keyed.length ? advice : "No run has a candidate for it. Type one, or skip it.");
    const offered = el("div.offered", { role: "group", "aria-label": "Candidates" }, lines);
    return el("div.choosing", {}, hint, offered, this.box(card), el("div.buttons.others", {}, chips));
  }

  tickButton(tag, { candidate, ticked }, key) {
    const properties = {
      role: "checkbox",
      "aria-checked": String(ticked),
      "data-focus": `tick ${candidate}`,
      onclick: this.drawingAfter(() => this.cards.toggle(candidate)),
    };
    return el(tag, properties, key, el("span.tick", { "aria-hidden": "true" }), el("span", {}, candidate));
  }

  box(card) {
    const draft = this.drafts.get(card.term) ?? "";
    if (this.input.value !== draft) this.input.value = draft;
    this.shortcuts.t = () => this.input.focus();
    const add = el("button.chip", { onclick: this.drawingAfter(() => this.addTyped()), "data-focus": "add" }, "Add");
    return el("div.entry", {}, el("kbd", { "aria-hidden": "true" }, "T"), el("label.box", {}, this.input), add);
  }

  buttons(card) {
    const { cards } = this;
    const finish = () => {
      this.addTyped(); // a word that is left in the box was meant
      cards.finish();
    };
    const previous = cards.neighbour(-1);
    const next = cards.neighbour(1);
    if (next) this.shortcuts.arrowright = this.drawingAfter(() => cards.turnTo(next));

    const hasTicks = card.choices.some((choice) => choice.ticked);
    const forward = this.button("enter", "Enter", hasTicks ? "Next" : "None of these", card.ready && finish);
    forward.classList.add("primary");
    const back = this.button("arrowleft", "←", "Back", previous && (() => cards.turnTo(previous)));
    // Skipping drops the term, so a stray key must not do it to one that has ticks.
    const skip = this.button("s", "S", "Skip this term", !hasTicks && (() => cards.skip()));
    return el("div.buttons.moves", {}, forward, back, skip);
  }

  // Without `change`, the button is disabled.
  button(key, keyName, label, change) {
    const onclick = change && this.drawingAfter(change);
    if (onclick) this.shortcuts[key] = onclick;
    const properties = { onclick, disabled: !onclick, "data-focus": `key ${key}` };
    return el("button.chip", properties, el("kbd", { "aria-hidden": "true" }, keyName), label);
  }

  termLine(card, isOnShow) {
    const onclick = this.drawingAfter(() => {
      this.cards.turnTo(card.term);
      if (!this.drawnTerm) this.board.outbox.send({ does: "open" });
    });
    const ticked = card.choices.filter((choice) => choice.ticked).map((choice) => choice.candidate);
    const answer = ticked.join(", ") || (card.finished ? "none of them" : "");
    const properties = {
      onclick,
      disabled: !this.board.interactive,
      "aria-current": isOnShow && "true",
      "data-term": card.term,
    };
    const mark = el("span.hit", {}, !needsJudging(card) && "✓");
    return el("li", {}, el("button", properties, mark, el("span", {}, card.term, " ", el("small", {}, answer))));
  }
}

function contextLines({ definition, sentence }) {
  if (!definition && !sentence) return [el("p.note", {}, "The corpus has no sentence with this term.")];
  const part = (heading, quote) => quote && el("div", {}, el("h4", {}, heading), quotedSentence(quote));
  return [part("Definition", definition), part("In the text", sentence)];
}
