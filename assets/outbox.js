// The actions that the server has yet to answer: verdicts on a taxonomy, or the ticks of the Judge section.
// app/state/reviewer.py and app/state/ticks.py say what one may hold.
//
// They are kept in the browser's storage, and sent again until they are answered, so they outlast a reload and a
// restart of the server. Each has an id, by which the server stores it once.
//
// The keys that follow a typed name or an undo may be meant as its correction. So if such an action (`pivotal`) is
// refused, the verdicts after it are `held` until the analyst saves or drops them.

const PATIENCE_MS = 1000; // how long the server may take before the page says that a verdict is not saved
const FIRST_RETRY_MS = 2000;
const SLOWEST_RETRY_MS = 8000; // each message makes the server start the page again, so a slow one needs time

function randomId() {
  return Math.random().toString(36).slice(2); // crypto.randomUUID is missing on a shared page, which is not https
}

// A step is what Undo takes back at once. `undoable` in app/panels/taxonomy/review.py has its fields.
function stepText({ action, names: [term, other], size }) {
  if (size > 1) return action === "add" ? `adding ${figureText(size)} terms` : `${figureText(size)} verdicts`;
  const wordings = {
    accept: `${term} → ${other}`,
    reject: `${term} is not a kind of ${other}`,
    same: `${term} = ${other}`,
    top: `${term} at the top`,
    reopen: `reopening ${term}`,
    add: `adding ${term}`,
    child: `adding ${other} under ${term}`,
    rename: `the name ${other}`,
    drop: `dropping ${term}`,
    move: `moving ${term} under ${other}`,
    unreject: `taking back the rejection of ${other} for ${term}`,
  };
  return wordings[action];
}

class Outbox {
  constructor(board) {
    this.board = board;
    this.actions = []; // oldest first
    this.savedSteps = []; // the latest that the server can undo, oldest first
    this.refusals = []; // { action, reason, due }; one is due until the card has gone back to its term
    this.node = el("div.stack", { hidden: true }); // says what is not saved
  }

  // `front` is the term that the server's queue should start with.
  send(action, front, message = {}) {
    const id = randomId();
    this.actions.push({ id, author: this.author, seen: this.revision, time: Date.now(), ...action });
    this.refusals = this.refusals.filter((refusal) => refusal.due);
    this.front = front;
    this.changed();
    this.board.tell(message);
    return id;
  }

  // What each of the board's messages carries.
  contents() {
    const refusedTerms = this.refusals.map(({ action }) => action.step?.term);
    return { actions: this.underWay(), front: [...refusedTerms, this.front].filter(Boolean) };
  }

  underWay() {
    return this.actions.filter((action) => !action.held);
  }

  isUndone(id) {
    return this.actions.some((action) => action.undo === id);
  }

  // The latest step that is not being undone, be it saved or on its way.
  undoable() {
    const verdicts = this.underWay().filter((action) => action.verdicts?.length && action.step);
    const steps = [...this.savedSteps, ...verdicts.map(({ id, step }) => ({ ...step, id }))];
    return steps.findLast((step) => !this.isUndone(step.id));
  }

  undo(step) {
    return this.send({ undo: step.id, step, pivotal: true }, step.term);
  }

  receive({ outbox }) {
    if (!outbox) return; // no verdicts are given on this board
    this.noun = outbox.noun ?? "verdict"; // what the notices call an action
    this.revision = outbox.revision;
    this.savedSteps = outbox.undoable;
    if (outbox.key !== this.key) this.open(outbox.key);

    const answered = this.actions.filter((action) => action.id in outbox.answers);
    if (!answered.length) return;
    for (const action of answered) this.settle(action, outbox.answers[action.id]);
    this.changed();
    // A refused action changes no digest, yet what it hid must come back.
    for (const handle of this.board.drawn) handle.digest = null;
  }

  // Takes over what an earlier page left unsaved.
  open(key) {
    this.key = key;
    this.actions = this.board.interactive ? this.stored() : [];
    this.ownIds = new Set();
    this.author = this.actions.at(-1)?.author ?? randomId(); // or the new verdicts would clash with those
    this.changed(0);
  }

  // `reason` is empty if the action was carried out.
  settle(action, reason) {
    const later = this.actions.slice(this.actions.indexOf(action) + 1);
    this.actions = this.actions.filter((other) => other !== action);
    if (!reason || this.isUndone(action.id)) return;

    this.refusals.push({ action, reason, due: true });
    if (!action.pivotal) return;
    for (const other of later) other.held = Boolean(other.step);
  }

  releaseHeld(save) {
    const held = this.actions.filter((action) => action.held);
    const released = held.map((action) => ({ ...action, held: false, time: Date.now() }));
    this.actions = [...this.underWay(), ...(save ? released : [])];
    this.changed();
    this.board.tell({});
    this.board.reviewQueue?.redraw();
  }

  changed(retryMs = FIRST_RETRY_MS) {
    this.store();
    this.draw();
    setTimeout(() => this.draw(), PATIENCE_MS);
    this.retryAfter(retryMs);
  }

  retryAfter(delay) {
    clearTimeout(this.retryTimer);
    this.retryTimer = setTimeout(() => {
      if (!this.underWay().length || !this.board.root.isConnected) return;
      this.draw();
      this.board.tell({});
      this.retryAfter(Math.min(delay + FIRST_RETRY_MS, SLOWEST_RETRY_MS));
    }, delay);
  }

  stored() {
    return JSON.parse(localStorage.getItem(this.key) ?? "[]");
  }

  // Other tabs on the same work share the storage, so their actions are left in it.
  store() {
    for (const action of this.actions) this.ownIds.add(action.id);
    const ofOtherTabs = this.stored().filter((action) => !this.ownIds.has(action.id));
    const actions = [...ofOtherTabs, ...this.actions];
    if (actions.length) localStorage.setItem(this.key, JSON.stringify(actions));
    else localStorage.removeItem(this.key);
  }

  draw() {
    const reasons = this.refusals.map(({ reason }) => el("p.problem", { role: "alert" }, reason));
    const notices = el("div.stack", {}, reasons, this.heldNotice(), this.lateNotice());
    if (notices.textContent === this.node.textContent) return; // a button that is replaced loses its click
    this.node.replaceChildren(...notices.children);
    this.node.hidden = !this.node.children.length;
  }

  heldNotice() {
    const held = this.actions.filter((action) => action.held);
    if (!held.length) return null;
    const texts = held.map(({ undo, step }) => (undo ? `undo ${stepText(step)}` : stepText(step)));
    const question = el("p", {}, `Not saved, since it came after a refused verdict: ${texts.join("; ")}.`);
    const save = el("button.chip", { onclick: () => this.releaseHeld(true) }, "I meant that: save it");
    const drop = el("button.chip", { onclick: () => this.releaseHeld(false) }, "Drop it");
    return el("div.problem.stack", { role: "status" }, question, el("div.buttons", {}, save, drop));
  }

  lateNotice() {
    const verdicts = this.underWay().filter((action) => action.step);
    if (!verdicts.some((action) => Date.now() - action.time >= PATIENCE_MS)) return null;
    const count = verdicts.length > 1 ? `${verdicts.length} ${this.noun}s are` : `1 ${this.noun} is`;
    const text = `The server is not answering. This browser keeps what you decide until it does. ${count} not saved yet.`;
    return el("p.problem", { role: "status" }, text);
  }
}
