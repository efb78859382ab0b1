// Beside the tree: the chosen concept, what can be done to it, and its branches as bars.

const REST_BEFORE_COUNTING_MS = 150; // a branch may be large, so one that the keys only pass is not counted

class ConceptCard {
  constructor(board, tree) {
    this.board = board;
    this.tree = tree;
    this.shortcuts = {}; // by key, what it does
    this.about = el("section.card.concept", { "aria-label": "Concept", hidden: true });
    this.bars = el("section.branches", { "aria-label": "Branches" });
    this.node = el("div.stack.details", {}, this.about, this.bars);
  }

  // `place` is one of the tree's, or undefined for the list as a whole.
  async show(place) {
    const request = {};
    this.request = request;
    if (place?.id !== this.place?.id) {
      this.box = undefined;
      this.concept = undefined;
      this.bars.replaceChildren();
    }
    this.place = place;
    this.seen = this.board.outbox.revision;
    this.draw();

    const { concepts } = this.tree;
    try {
      const concept = place && (await concepts.concept(place.id));
      await this.board.released; // a button that is replaced while it is down loses its click
      if (this.request !== request) return;
      this.concept = concept;
      this.draw();
      await new Promise((resolve) => setTimeout(resolve, REST_BEFORE_COUNTING_MS));
      if (this.request !== request) return;
      const sizes = await concepts.sizes(place?.id ?? TOP);
      if (this.request === request) this.bars.replaceChildren(...this.branchBars(sizes, place));
    } catch {
      this.tree.failure.hidden = false;
    }
  }

  // The row is enough for the heading and the buttons, so a quick key need not wait for the rest.
  draw() {
    const { place, concept } = this;
    this.shortcuts = {};
    this.about.hidden = !place;
    if (!place) return;

    const close = el("button.close", { onclick: () => this.tree.goTo(TOP), "aria-label": "Close" }, "×");
    const heading = el("header", {}, el("h3", {}, place.row.text), statusBadge(place.row), el("span.tools", {}, close));
    const actions = this.board.interactive && (this.box?.node ?? el("div.buttons", {}, this.actions(place)));
    const facts = concept && !concept.isGone ? this.facts(concept) : [];
    this.board.keepingFocus(() => this.about.replaceChildren(...[heading, actions, ...facts].filter(Boolean)));
    this.box?.focus();
  }

  facts(concept) {
    const fact = (label, ...parts) => el("p.fact", {}, el("span", {}, label), el("span", {}, ...parts));
    const crumb = ({ id, text }) => el("button.crumb", { onclick: () => this.tree.goTo(id) }, text);
    const place = ({ steps, isCut }) => fact("Under", isCut && "… › ", steps.map(crumb));
    const undoing = (label, onclick) => this.board.interactive && el("button.chip", { onclick }, label);
    const merged = (other) => fact("Same as", other.text, undoing("Reopen", () => this.review(other, true)));
    const takeBack = ({ id, text }) => undoing("Take back", () => this.give("unreject", { term: id, text }));
    const rejected = (other) => fact("Rejected", el("s", {}, other.text), takeBack(other));
    return [
      concept.definition && el("p.meaning", {}, concept.definition),
      concept.synonyms.length > 0 && fact("Also", concept.synonyms.join(", ")),
      ...concept.paths.map(place),
      ...concept.merged.map(merged),
      ...concept.rejected.map(rejected),
      concept.id.toLowerCase() !== concept.text.toLowerCase() && fact("Id", concept.id),
    ];
  }

  actions({ row, parent }) {
    const button = (key, label, onclick) => {
      this.shortcuts[key] = onclick;
      return keyButton(key, label, onclick);
    };
    if (row.isGroup) {
      const seeGroups = () => this.board.tell({ set: { stage: "groups" } });
      return [button("o", "See the proposed groups", seeGroups)];
    }
    const reject = () => this.give("reject", { term: parent.id, text: parent.row.text });
    return [
      button("m", "Move", () => this.ask("move")),
      button("t", "Top level", (parent.id !== TOP || row.isUnreviewed) && (() => this.give("top"))),
      button("e", "Rename", () => this.ask("rename", row.text)),
      button("c", "New child", () => this.ask("child")),
      row.isUnreviewed && button("o", "Review", () => this.review(row, false)),
      !row.isUnreviewed && !row.cameWithPlace && button("o", "Reopen", () => this.review(row, true)),
      row.isDecided && row.cameWithPlace && button("o", "Put back", () => this.give("reopen")),
      parent.row && button("r", "Not under this parent", reject),
      button("d", "Drop", () => this.give("drop")),
    ];
  }

  ask(action, text) {
    const close = () => {
      this.box = undefined;
      this.draw();
      this.tree.mustFocus = true;
      this.tree.draw();
    };
    const onChoose = (other) => {
      this.give(action, other);
      close();
    };
    const kinds = {
      move: { label: "Its new parent", concepts: this.tree.concepts, except: this.place.id, mayBeNew: true },
      rename: { label: "Its new name" },
      child: { label: "The new child's name" },
    };
    if (kinds[action]) this.box = new NameBox({ ...kinds[action], text, onChoose, onClose: close });
    this.draw();
  }

  // A move replaces only the parent under which the concept was chosen.
  give(action, other = { term: "", text: "" }) {
    const { place } = this;
    const { row, parent } = place;
    const verdict = [action, row.id, other.term];
    if (action === "move" && !row.isUnreviewed) verdict.push(parent.id);
    if (action === "child" && !place.page) this.tree.inTurn(() => this.tree.open(place));
    const step = { term: row.id, action, names: [row.text, other.text] };
    this.board.outbox.send({ verdicts: [verdict], seen: this.seen, step, typed: other.typed, isNew: other.isNew });
  }

  // A name that was refused comes back in its box, with what it may have meant.
  offerRefusedName() {
    const refusal = this.board.outbox.refusals.findLast(({ action, due }) => due && action.typed);
    for (const other of this.board.outbox.refusals) other.due = false; // the tree has no card to go back to
    const step = refusal?.action.step;
    if (step && step.term === this.place?.id && !this.box) this.ask(step.action, step.names[1]);
  }

  // Leads to the Review section, with this term in front.
  review({ id, text }, mustReopen) {
    const step = { term: id, action: "reopen", names: [text] };
    const reopening = { verdicts: [["reopen", id]], seen: this.seen, step };
    const actionId = this.board.outbox.send(mustReopen ? reopening : {}, id, { set: { stage: "review" } });
    reviewQueueOf(this.board).turnTo(id, actionId);
  }

  branchBars({ branches, others }, place) {
    if (!branches.length) return [];
    const largest = branches[0].size;
    const bar = ({ id, text, size, fresh, unreviewed }) => {
      const part = (style, count) => count > 0 && el(`i.${style}`, { style: `width: ${(100 * count) / largest}%` });
      const parts = [part("settled", size - fresh - unreviewed), part("fresh", fresh), part("unreviewed", unreviewed)];
      const shares = [fresh && `${figureText(fresh)} new`, unreviewed && `${figureText(unreviewed)} unreviewed`];
      const name = el("span", {}, text, el("small", {}, shares.filter(Boolean).join(", ")));
      const onclick = () => this.tree.goTo(id, place?.id);
      const count = el("span.number", {}, figureText(size));
      return el("button.branch", { onclick }, name, count, el("span.shares", {}, parts));
    };
    const title = place ? `Branches of ${place.row.text}` : "Branches";
    const heading = el("h4", {}, title, el("small", {}, "concepts in each"));
    const rest = others > 0 ? [el("p.note", {}, `And ${figureText(others)} that are no larger.`)] : [];
    return [heading, ...branches.map(bar), ...rest];
  }
}
