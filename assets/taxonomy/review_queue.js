// The server's queue of terms as it will be once the outbox has arrived, and the card on show. News from the server
// never changes the card, except that a refusal brings its term back.
//
// A verdict takes its term off the queue at once, and goes into the outbox. For that, an action carries fields that
// the server ignores: `removes`, a term, and `step`, which describes it as the server describes what can be undone.

const PAUSE_MS = 500; // how long the keys must rest before the card goes back to a refused term

function reviewQueueOf(board) {
  board.reviewQueue ??= new ReviewQueue(board.outbox);
  return board.reviewQueue;
}

class ReviewQueue {
  constructor(outbox) {
    this.outbox = outbox;
    this.card = undefined; // an item as it was first shown, with `seen`, the revision at that time
    this.wanted = undefined; // { term, after }: the term to show, once the action with the id `after` is answered
    this.typing = undefined; // the card's open NameBox
    this.goesAhead = false; // whether to show terms whose proposals have yet to come
    this.pause = undefined; // the timer that ends the pause after a refusal
    this.cardsBefore = new Map(); // by a verdict's id, the card that it was given on
    this.redraw = () => {};
  }

  receive(panel) {
    if (this.panel && panel.basis !== this.panel.basis) {
      this.cardsBefore.clear();
      if (this.card) this.turnTo(this.card.term);
    }
    this.panel = panel;
    if (this.card?.hasRejection || this.card?.options.length === 0) this.refillCard();
  }

  turnTo(term, after) {
    this.card = undefined;
    this.typing = undefined;
    this.wanted = term && { term, after };
  }

  // Brings the card's figures up to date and adds options at its end, so that every key keeps its meaning.
  refillCard() {
    const fresh = this.items().find((item) => item.term === this.card.term);
    if (!fresh) return;
    const terms = new Set([...this.card.options, ...fresh.options].map((option) => option.term));
    const optionFor = (term) => [...fresh.options, ...this.card.options].find((option) => option.term === term);
    const options = [...terms].slice(0, Math.max(this.card.options.length, fresh.options.length)).map(optionFor);
    const proposed = this.card.options.length ? this.card.proposed : fresh.proposed;
    this.card = { ...this.card, about: fresh.about, options, proposed };
  }

  // The actions in the outbox that are still meant.
  standing() {
    return this.outbox.actions.filter((action) => !action.undo && !this.outbox.isUndone(action.id));
  }

  items() {
    const actions = this.standing();
    const removed = new Set(actions.map((action) => action.removes));
    const verdicts = actions.flatMap((action) => action.verdicts ?? []);
    const isRuledOut = (item, option) =>
      verdicts.some(([action, term, other]) => {
        if (action === "reject") return term === item.term && other === option.term;
        return term === option.term && other === item.term; // it would close a cycle
      });
    return this.panel.queue
      .filter((item) => !removed.has(item.term))
      .map((item) => ({ ...item, options: item.options.filter((option) => !isRuledOut(item, option)) }))
      .map((item) => ({ ...item, seen: this.outbox.revision }));
  }

  later() {
    return this.items().filter((item) => item.term !== this.card?.term);
  }

  // Puts a card on show if there is none, or if a refusal calls for it.
  chooseCard() {
    if (!this.typing) this.returnToRefused(); // or the rest of the name would be taken for keys
    if (this.card) return;
    if (this.outbox.underWay().some((action) => action.id === this.wanted?.after)) return;

    const items = this.items();
    const isReady = (item) => !item.pending || this.goesAhead;
    this.card = items.find((item) => item.term === this.wanted?.term) ?? items.find(isReady);
    this.wanted = undefined;
  }

  returnToRefused() {
    for (const refusal of this.outbox.refusals) {
      const term = refusal.action.step?.term;
      if (!refusal.due && term === this.card?.term) return; // one at a time
      if (!refusal.due) continue;

      refusal.due = false;
      const item = this.items().find((other) => other.term === term);
      if (!item && term !== this.card?.term) continue; // someone else has placed it
      this.turnTo(undefined);
      this.card = item;
      this.startPause();
      return;
    }
  }

  // The keys that are on their way were meant for another card.
  startPause() {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      this.pause = undefined;
      this.redraw();
    }, PAUSE_MS);
  }

  choose(option) {
    this.give(option.same ? "same" : "accept", option);
  }

  // Gives a verdict on the card. `other` is one of its options, or what a NameBox gives.
  give(action, other = { term: "", text: "" }) {
    const { card } = this;
    const stays = action === "reject" || action === "unreject";
    const verdict = {
      verdicts: [[action, card.term, other.term]],
      seen: card.seen,
      step: { term: card.term, action, names: [card.text, other.text] },
      removes: stays ? undefined : card.term,
      typed: other.typed,
      isNew: other.isNew,
      pivotal: other.typed,
      held: other.typed && this.outbox.refusals.some((refusal) => refusal.due), // it was refused during the typing
    };
    const front = stays ? card.term : this.later()[0]?.term;
    const id = this.outbox.send(verdict, front);
    this.cardsBefore.set(id, card);

    this.turnTo(action === "unreject" ? card.term : undefined, id); // only the server knows where that parent ranks
    if (action !== "reject") return;
    const options = card.options.filter((option) => option !== other);
    const proposed = options.length > 0 && (options[0].same || options[0].chance >= this.panel.leastChance);
    this.card = { ...card, options, proposed, rejected: [...card.rejected, other], hasRejection: true };
  }

  skip() {
    const { term } = this.card;
    const [next] = this.later();
    this.outbox.send({ skip: term, removes: term }, next.term);
    this.turnTo(next.term);
  }

  // The step's card comes back at once if this page has it, since the next key is meant for it.
  undo(step) {
    const id = this.outbox.undo(step);
    this.turnTo(step.term, id);
    this.card = this.cardsBefore.get(step.id);
  }

  // The step in which a name that was typed on this card was refused.
  refusedName() {
    const actions = this.outbox.refusals.map((refusal) => refusal.action);
    return actions.find(({ typed, step }) => typed && step.term === this.card.term)?.step;
  }
}
