// A board is a stack of panels that follow the runs' α. It draws the frames that Python sent, and ranks nothing.
const PANELS = {
  buttons: buttonsPanel,
  card: cardPanel,
  chart: chartPanel,
  drawer: drawerPanel,
  evidence: evidencePanel,
  gauge: gaugePanel,
  lists: listsPanel,
  placed: placedPanel,
  review: reviewPanel,
  row: (board, panel) => el("div.row", {}, board.build(panel.panels)),
  shortLists: shortListsPanel,
  slider: (board, panel) => slider(board, board.runs[panel.run], panel.saveable),
  sliders: slidersPanel,
  slides: slidesPanel,
  stack: (board, panel) => el("div.stack", {}, board.build(panel.panels)),
  table: tablePanel,
  text: (board, panel) => el(`p.${panel.style}`, { role: panel.style === "problem" && "alert" }, panel.text),
  tree: treePanel,
};

class Board {
  constructor(root) {
    Object.assign(this, { root, send: () => {}, steps: {}, chosen: {}, drawn: [], followers: new Set(), edits: 0 });
    Object.assign(this, { mount: Math.random().toString(36), orders: [], ordered: 0 });
  }

  receive(data) {
    this.waiting = this.held ? data : null;
    if (this.held) return; // a page that reruns must not pull the slider from under the pointer
    const confirmed = this.orders.filter((order) => order.number <= data.heard?.[this.mount]);
    Object.assign(this, { revision: data.revision, orders: this.orders.slice(confirmed.length) });
    if (confirmed.length) this.drawn.forEach((part) => (part.digest = null)); // a refused order changes no panel
    // Until the server has heard of the latest choice, its steps are stale.
    if (data.edits >= this.edits) this.chosen = {};
    Object.assign(this, { runs: data.runs, interactive: data.interactive, edits: Math.max(this.edits, data.edits) });
    const focused = this.root.contains(document.activeElement) && document.activeElement.dataset.focus;
    const kept = data.panels.map((panel, place) => this.drawn[place]?.digest === panel.digest && this.drawn[place]);
    this.drawn.filter((part) => !kept.includes(part)).forEach((part) => part.remove());
    for (const id of Object.keys(this.runs)) this.show(id, this.chosen[id] ?? data.steps[id]);
    this.drawn = data.panels.map((panel, place) => kept[place] || this.insert(panel, this.root, place));
    if (focused) this.root.querySelector(`[data-focus="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  }

  // Returns a handle that removes the panel together with all that it registered.
  insert(panel, parent, place) {
    const outer = this.cleanUps;
    const cleanUps = (this.cleanUps = []);
    const [node] = this.build([panel]);
    this.cleanUps = outer;
    parent.insertBefore(node, parent.children[place] ?? null);
    const remove = () => {
      cleanUps.forEach((cleanUp) => cleanUp());
      node.remove();
    };
    return { digest: panel.digest, remove };
  }

  build(panels) {
    return panels.map((panel) => PANELS[panel.kind](this, panel));
  }

  onKey(node, listener, first = false) {
    const whileShown = (event) => node.isConnected && listener(event);
    addEventListener("keydown", whileShown, first);
    this.onClear(() => removeEventListener("keydown", whileShown, first));
  }

  follow(id, update) {
    const follower = { id, update };
    this.followers.add(follower);
    this.onClear(() => this.followers.delete(follower));
    update(this.steps[id]);
  }

  onClear(cleanUp) {
    this.cleanUps.push(cleanUp);
  }

  show(id, step) {
    if (this.steps[id] === step) return;
    this.steps[id] = step;
    for (const follower of this.followers) if (follower.id === id) follower.update(step);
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
    this.send({ ...message, alphas, edits: this.edits, mount: this.mount, orders: this.orders });
  }

  order(order, message = {}) {
    this.orders.push({ ...order, number: ++this.ordered, seen: this.revision });
    this.tell(message);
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
