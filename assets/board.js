// A board is a stack of panels that follow the runs' α. It draws the frames that Python sent, and ranks nothing.
// Python sends the whole board at every rerun. A panel whose digest has not changed is left as it is.

// By a panel's kind, the function that makes its node.
const PANELS = {
  buttons: buttonsPanel,
  card: cardPanel,
  chart: chartPanel,
  definition: definitionPanel,
  drawer: drawerPanel,
  evidence: evidencePanel,
  firstAnswer: firstAnswerPanel,
  gauge: gaugePanel,
  judge: judgePanel,
  lists: listsPanel,
  placed: placedPanel,
  recommendation: recommendationPanel,
  review: reviewPanel,
  row: (board, panel) => el("div.row", {}, board.build(panel.panels)),
  shortLists: shortListsPanel,
  slider: (board, panel) => slider(board, board.runs[panel.run], panel.saveable),
  sliders: slidersPanel,
  slides: slidesPanel,
  stack: (board, panel) => el("div.stack", {}, board.build(panel.panels)),
  table: tablePanel,
  text: (board, panel) => el(`p.${panel.style}`, { role: panel.style === "problem" && "alert" }, panel.text),
  ticks: ticksPanel,
  tree: treePanel,
  undo: undoPanel,
  verdict: verdictPanel,
};

const SLIDER_REST_MS = 120; // how long a slider must rest before the server is told

class Board {
  constructor(root) {
    this.root = root;
    this.send = () => {}; // an offline report has no server
    this.drawn = []; // a handle for each top-level panel

    this.steps = {}; // by run id, the step of α on show
    this.followers = new Set(); // what is updated when a step changes
    this.unconfirmedSteps = {}; // by run id, a step that the user chose and the server may not have yet
    this.edits = 0; // how many times a slider has been moved

    this.outbox = new Outbox(this);

    // A button that is replaced while it is down loses its click.
    root.addEventListener("pointerdown", (event) => {
      if (event.button === 0 && event.target.closest("button")) this.hold();
    });
  }

  // Draws the data from Python.
  receive(data) {
    if (this.held) {
      this.postponed = data; // a page that reruns must not pull the slider from under the pointer
      return;
    }
    this.postponed = null;
    this.runs = data.runs;
    this.interactive = data.interactive;
    this.outbox.receive(data);

    // Until the server has been told of the latest move, its steps are stale.
    if (data.edits >= this.edits) {
      this.unconfirmedSteps = {};
      this.edits = data.edits;
      this.root.toggleAttribute("data-unconfirmed", false);
    }
    this.keepingFocus(() => this.redraw(data));
  }

  redraw({ panels, steps }) {
    const kept = panels.map((panel, place) => (this.drawn[place]?.digest === panel.digest ? this.drawn[place] : null));
    for (const handle of this.drawn) {
      if (!kept.includes(handle)) handle.remove();
    }
    for (const runId of Object.keys(this.runs)) {
      this.show(runId, this.unconfirmedSteps[runId] ?? steps[runId]);
    }
    this.drawn = panels.map((panel, place) => kept[place] ?? this.insert(panel, this.root, place));
  }

  // A control that is drawn anew gets the focus back, if it has the same `data-focus`.
  keepingFocus(redraw) {
    const focused = this.root.contains(document.activeElement) ? document.activeElement : null;
    redraw();
    if (!focused || focused === document.activeElement) return;
    const wasOnCandidate = focused.closest(".lists, .drawer");
    const successor = this.control(focused.dataset.focus) ?? (wasOnCandidate && placeInLists(this));
    successor?.focus({ preventScroll: true });
  }

  control(focusKey) {
    return focusKey && this.root.querySelector(`[data-focus="${CSS.escape(focusKey)}"]`);
  }

  // Returns a handle that removes the panel together with all that it registered.
  insert(panel, parent, place) {
    const outerCleanUps = this.cleanUps;
    const cleanUps = [];
    this.cleanUps = cleanUps;
    const [node] = this.build([panel]);
    this.cleanUps = outerCleanUps;
    parent.insertBefore(node, parent.children[place] ?? null);

    const remove = () => {
      for (const cleanUp of cleanUps) cleanUp();
      node.remove();
    };
    return { digest: panel.digest, remove };
  }

  build(panels) {
    return panels.map((panel) => PANELS[panel.kind](this, panel));
  }

  // Registers what is to be done when the panel that is being built is removed.
  onClear(cleanUp) {
    this.cleanUps.push(cleanUp);
  }

  // Listens to the window for as long as the panel that is being built lasts.
  listen(type, listener, capture = false) {
    addEventListener(type, listener, capture);
    this.onClear(() => removeEventListener(type, listener, capture));
  }

  // Listens to the whole page's keys while `node` is in it. With `capture`, it hears them before Streamlit does.
  onKey(node, listener, capture = false) {
    this.listen("keydown", (event) => node.isConnected && listener(event), capture);
  }

  // Calls `update` with a run's step of α, now and whenever it changes.
  follow(runId, update) {
    const follower = { runId, update };
    this.followers.add(follower);
    this.onClear(() => this.followers.delete(follower));
    update(this.steps[runId]);
  }

  // Shows a step of α without telling the server.
  show(runId, step) {
    if (this.steps[runId] === step) return;
    this.steps[runId] = step;
    for (const follower of this.followers) {
      if (follower.runId === runId) follower.update(step);
    }
  }

  // Shows a step of α at once, and tells the server when the slider rests.
  choose(runId, step) {
    this.show(runId, step);
    this.unconfirmedSteps[runId] = step;
    this.edits += 1;
    this.root.toggleAttribute("data-unconfirmed", true); // by which page.js knows to hold downloads back
    clearTimeout(this.restTimer);
    this.restTimer = setTimeout(() => this.tell({}), SLIDER_REST_MS);
  }

  // Every message repeats all that is still unconfirmed, since Streamlit may drop all messages but the last.
  tell(message) {
    clearTimeout(this.restTimer);
    announce(message);
    const alphas = {};
    for (const [runId, step] of Object.entries(this.unconfirmedSteps)) {
      if (!this.runs[runId]) continue;
      const { grid, home } = this.runs[runId].alpha;
      alphas[runId] = step === home ? null : grid[step]; // back at its home, it follows the run's own α again
    }
    this.send({ ...message, alphas, edits: this.edits, ...this.outbox.contents() });
  }

  // Postpones new data until the pointer is released.
  hold() {
    this.held = true;
    this.released = new Promise((resolve) => {
      const listeners = new AbortController();
      const release = () => {
        listeners.abort();
        setTimeout(resolve); // after the click
      };
      addEventListener("pointerup", release, { signal: listeners.signal });
      addEventListener("pointercancel", release, { signal: listeners.signal });
    }).then(() => {
      this.held = false;
      if (this.postponed) this.receive(this.postponed);
    });
  }
}

// Streamlit calls this at every rerun, with the same `parentElement`.
function mountBoard({ parentElement, data, setTriggerValue }) {
  parentElement.board ??= new Board(parentElement.appendChild(el("div.kindof.board")));
  parentElement.board.send = (message) => setTriggerValue("message", message);
  parentElement.board.receive(data);
}
