// The terms to judge as they will be once the outbox has arrived, and the one on show. News from the server never
// changes which term that is, nor what its keys mean.

const CHOICE_KEYS = "1234567890";

class JudgeCards {
  constructor(outbox) {
    this.outbox = outbox;
    this.term = undefined; // the one on show
    this.keyed = undefined; // its candidates that have a key, as they were first shown
    this.skipped = undefined; // the latest term that was skipped
  }

  receive(panel) {
    this.served = panel.cards;
    this.placeKey = `${this.outbox.key} place`;
    this.term ??= sessionStorage.getItem(this.placeKey) ?? undefined; // where the analyst was before a reload
  }

  all() {
    const cards = new Map(structuredClone(this.served).map((card) => [card.term, card]));
    for (const action of this.outbox.actions) {
      const card = cards.get(action.term);
      if (!card) continue;
      if (action.does === "skip") cards.delete(action.term);
      if (action.does === "tick") applyTick(card, action);
      if (action.does === "finish") applyFinish(card, action);
    }
    return [...cards.values()];
  }

  // The card on show. There is none if all are judged.
  current() {
    const cards = this.all();
    const card = cards.find(({ term }) => term === this.term) ?? cards.find(needsJudging);
    if (card?.term !== this.term) this.turnTo(card?.term);
    if (card?.ready) this.keyed ??= candidatesForKeys(card);
    return card;
  }

  turnTo(term) {
    this.term = term;
    this.keyed = undefined;
    if (term) sessionStorage.setItem(this.placeKey, term);
    else sessionStorage.removeItem(this.placeKey);
  }

  // The term that lies `step` places from the one on show.
  neighbour(step) {
    const terms = this.all().map((card) => card.term);
    return terms[terms.indexOf(this.term) + step];
  }

  // The next term that needs judging, going round to the start.
  following() {
    const cards = this.all();
    const place = cards.findIndex(({ term }) => term === this.term);
    return [...cards.slice(place + 1), ...cards.slice(0, place)].find(needsJudging)?.term;
  }

  send(does, details = {}) {
    const { term } = this;
    this.outbox.send({ does, term, step: { term }, ...details });
  }

  tick(candidate, ticked) {
    this.send("tick", { candidate, ticked });
  }

  toggle(candidate) {
    this.tick(candidate, !choiceFor(this.current(), candidate)?.ticked);
  }

  finish() {
    const next = this.following();
    const candidates = this.current().choices.map((choice) => choice.candidate);
    const shown = [...new Set([...this.keyed, ...candidates])]; // a new run may have replaced the pool meanwhile
    this.send("finish", { shown, isLast: !next });
    this.turnTo(next);
  }

  skip() {
    const next = this.following();
    this.send("skip", { isLast: !next });
    this.skipped = this.term;
    this.turnTo(next);
  }

  // The term comes back to the list when the server has answered.
  unskip() {
    this.send("unskip", { term: this.skipped });
    this.skipped = undefined;
  }
}

function needsJudging(card) {
  return !card.finished || card.choices.some((choice) => !choice.judged);
}

// Of a term that was judged before, only what a new run has brought.
function candidatesForKeys(card) {
  const pooled = card.choices.filter((choice) => !choice.typed);
  const unjudged = pooled.filter((choice) => !choice.judged);
  const offered = card.finished && unjudged.length ? unjudged : pooled;
  return offered.slice(0, CHOICE_KEYS.length).map((choice) => choice.candidate);
}

function choiceFor(card, candidate) {
  return card.choices.find((choice) => choice.candidate.toLowerCase() === candidate.toLowerCase());
}

function applyTick(card, { candidate, ticked }) {
  const choice = choiceFor(card, candidate);
  if (!choice && ticked) card.choices.push({ candidate, ticked, typed: true, judged: true });
  if (!choice) return;
  if (choice.typed && !ticked) card.choices = card.choices.filter((other) => other !== choice);
  else Object.assign(choice, { ticked, judged: true });
}

function applyFinish(card, { shown }) {
  card.finished = true;
  for (const choice of card.choices) choice.judged ||= shown.includes(choice.candidate);
}
