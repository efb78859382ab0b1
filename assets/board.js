// A board is a stack of panels that follow the runs' α. It draws the frames that Python sent, and ranks nothing.
const PANELS = { lists: listsPanel, sliders: slidersPanel, table: tablePanel, chart: chartPanel };

class Board {
  constructor(root, send) {
    Object.assign(this, { root, send, steps: {}, chosen: {}, cleanUps: [], edits: 0 });
  }

  receive(data) {
    this.waiting = this.held ? data : null;
    if (this.held) return; // a page that reruns must not pull the slider from under the pointer
    // Until the server has heard of the latest choice, its steps are stale.
    if (data.edits >= this.edits) this.chosen = {};
    this.edits = Math.max(this.edits, data.edits);
    const steps = { ...data.steps, ...this.chosen };
    if (data.digest !== this.digest) return this.draw(data, steps);
    for (const id of Object.keys(this.runs)) this.show(id, steps[id]);
  }

  draw(data, steps) {
    const focused = this.root.contains(document.activeElement) && document.activeElement.dataset.focus;
    this.cleanUps.forEach((cleanUp) => cleanUp());
    Object.assign(this, { digest: data.digest, runs: data.runs, steps, followers: {}, cleanUps: [] });
    this.root.replaceChildren(...data.panels.map((panel) => PANELS[panel.kind](this, panel)));
    if (focused) this.root.querySelector(`[data-focus="${CSS.escape(focused)}"]`)?.focus();
  }

  follow(id, follower) {
    (this.followers[id] ??= []).push(follower);
    follower(this.steps[id]);
  }

  onClear(cleanUp) {
    this.cleanUps.push(cleanUp);
  }

  show(id, step) {
    if (this.steps[id] === step) return;
    this.steps[id] = step;
    this.followers[id]?.forEach((follower) => follower(step));
  }

  choose(id, step) {
    this.show(id, step);
    this.chosen[id] = step;
    this.edits += 1;
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.tell({}), 120);
  }

  // Every message repeats the choices that are still unconfirmed, since Streamlit may drop all but the last.
  tell(message) {
    clearTimeout(this.pause);
    const known = Object.entries(this.chosen).filter(([id]) => this.runs[id]);
    const alphas = Object.fromEntries(known.map(([id, step]) => [id, this.runs[id].alpha.grid[step]]));
    this.send({ ...message, alphas, edits: this.edits });
  }

  hold() {
    this.held = true;
    const released = new AbortController();
    const release = () => {
      released.abort();
      setTimeout(() => {
        this.held = false;
        if (this.waiting) this.receive(this.waiting);
      });
    };
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, release, { signal: released.signal });
  }
}

function mountBoard({ parentElement, data, setTriggerValue }) {
  parentElement.board ??= new Board(parentElement.appendChild(el("div.kindof.board")));
  parentElement.board.send = (message) => setTriggerValue("message", message);
  parentElement.board.receive(data);
}
