// The tree of a list. A branch is fetched when it is opened, a page at a time, and a concept shows under each parent.
// It is made once and kept on the board, since the server sends its panel anew after each verdict.
//
// A place is one appearance of a concept: { id, row, parent, depth, page, places }. It is open while it has a `page`.

const DEEPEST_INDENT = 12;

function treePanel(board, panel) {
  board.tree ??= new Tree(board);
  const { tree } = board;
  tree.receive(panel);
  board.onKey(tree.node, (event) => tree.onKey(event), true);
  board.listen("popstate", () => tree.dropUnconfirmed());

  // Being taken out of the page and put back would lose the focus, and how far the rows are scrolled.
  board.onClear(() => {
    const focused = tree.node.contains(document.activeElement) && document.activeElement;
    const { scrollTop } = tree.rows;
    queueMicrotask(() => {
      tree.rows.scrollTop = scrollTop;
      if (focused) focused.focus({ preventScroll: true });
    });
  });
  return tree.node;
}

class Tree {
  constructor(board) {
    this.board = board;
    this.root = { id: TOP, depth: -1 };
    this.chosen = undefined; // a place
    this.clicks = 0; // how many times a row has been clicked
    this.work = Promise.resolve();
    this.rows = el("div.tree", { role: "tree", "aria-label": "Concepts" });
    this.failure = el("p.problem", { role: "alert", hidden: true }, "The server is not answering. Try again.");
    this.search = new NameBox({ label: "Find a concept", onChoose: (choice) => this.goToFound(choice) });
    this.details = new ConceptCard(board, this);
    const browser = el("div.stack", {}, this.search.node, this.failure, this.rows);
    this.node = el("section.browser", { "aria-label": "Tree" }, browser, this.details.node);
    guardClicks(board, this.node);
  }

  receive(panel) {
    this.concepts = panel.carried ? new CarriedConcepts(panel.carried) : new ServedConcepts(panel.source);
    this.search.concepts = this.concepts;

    // The address names the chosen concept. Until it has caught up with the latest click, it is stale.
    const isNews = this.told === undefined && panel.concept !== this.addressed;
    if (panel.concept === this.told) this.told = undefined;
    this.addressed = panel.concept;
    const hasChanged = panel.version !== this.version;
    this.version = panel.version;

    this.details.offerRefusedName();
    if (hasChanged) this.inTurn(() => this.refresh());
    if (isNews) this.revealInTurn(panel.concept);
  }

  // One change at a time, so that quick keys and the server's news cannot cross.
  inTurn(change) {
    this.work = this.work.then(async () => {
      try {
        await change();
        this.failure.hidden = true;
      } catch {
        this.failure.hidden = false;
      }
      await this.board.released; // a row that is replaced while it is down loses its click
      this.draw();
    });
  }

  async open(place, start = 0, around = "") {
    const page = await this.concepts.branch(place.id, start, around);
    const earlier = new Map(place.places?.map((child) => [child.id, child]));
    const placeOf = (row) => earlier.get(row.id) ?? { id: row.id, parent: place, depth: place.depth + 1 };
    place.page = page;
    place.places = page.rows.map((row) => Object.assign(placeOf(row), { row }));
  }

  // The places on show, from top to bottom. `after` marks the end of an open branch.
  lines() {
    const lines = [];
    const waiting = [{ place: this.root }];
    while (waiting.length) {
      const line = waiting.pop();
      lines.push(line);
      if (line.after || !line.place.page) continue;
      waiting.push({ place: line.place, after: true }, ...line.place.places.map((place) => ({ place })).reverse());
    }
    return lines.slice(1);
  }

  places() {
    return this.lines().flatMap(({ place, after }) => (after ? [] : [place]));
  }

  // A concept that a verdict has moved is followed to its new place.
  async refresh() {
    const opened = [this.root, ...this.places().filter((place) => place.page)];
    await Promise.all(opened.map((place) => this.open(place, place.page?.start)));
    const { chosen } = this;
    if (!chosen && this.root.places.length === 1) await this.open(this.root.places[0]);
    if (!chosen || this.places().includes(chosen)) return this.choose(chosen);
    await this.reveal(chosen.id);
    if (!this.chosen && this.places().includes(chosen.parent)) this.choose(chosen.parent);
  }

  revealInTurn(id, parentId) {
    const { clicks } = this;
    this.inTurn(() => this.reveal(id, parentId, clicks));
  }

  // Opens the way down to a concept, through `parentId` if that is one of its parents.
  // It gives way to a row that is clicked meanwhile, since the next key is meant for that row.
  async reveal(id, parentId, clicks = this.clicks) {
    const concept = id && (await this.concepts.concept(id));
    if (clicks !== this.clicks) return;
    if (!concept || concept.isGone) return this.choose(undefined);
    const path = concept.paths.find(({ steps }) => steps.at(-1).id === parentId) ?? concept.paths[0];
    const way = [...(path?.steps ?? []).map((step) => step.id), concept.id];

    const rootId = path?.isCut ? way.shift() : TOP; // a very long way is shown from partway down
    if (rootId !== this.root.id) this.root = { id: rootId, depth: -1 };
    let place = this.root;
    for (const next of way) {
      await this.open(place, 0, next);
      place = place.places.find((child) => child.id === next) ?? place;
    }
    if (place.row?.children && !place.page) await this.open(place);
    if (clicks !== this.clicks) return;
    if (place === this.root) return this.choose(undefined);
    this.choose(place);
    this.mustCentre = true;
  }

  choose(place) {
    this.chosen = place;
    this.details.show(place);
  }

  // As `reveal`, and puts the concept in the address, for a reload, a link and Back.
  goTo(id, parentId) {
    this.revealInTurn(id, parentId);
    this.address(id);
  }

  address(id) {
    if (id === (this.told ?? this.addressed)) return;
    this.told = id;
    this.board.tell({ set: { concept: id } });
  }

  // Back may cut short the server's answer to a click, and then that answer never comes.
  dropUnconfirmed() {
    if (this.told === undefined) return;
    this.told = undefined;
    this.revealInTurn(this.addressed);
  }

  async goToFound(choice) {
    const found = choice.typed && (await this.concepts.search(choice.text).catch(() => undefined));
    const id = choice.typed ? (found?.matches[0] ?? found?.close[0])?.id : choice.term;
    if (!id) return;
    this.search.clear();
    this.mustFocus = true;
    this.goTo(id);
  }

  async turnPage(place, start) {
    await this.open(place, start);
    this.choose(place.places[0]);
    this.mustCentre = true;
    this.mustFocus = true;
  }

  async toggle(place) {
    if (place.page) place.page = undefined;
    else await this.open(place);
    if (this.chosen && !this.places().includes(this.chosen)) this.choose(place);
  }

  onKey(event) {
    if (!isFreeKey(event)) return;
    const isForRows = this.rows.contains(event.target) || event.target === document.body;
    const isArrow = isForRows && event.key.startsWith("Arrow");
    const shortcut = event.key === "/" ? () => this.search.focus() : this.details.shortcuts[event.key.toLowerCase()];
    if (!isArrow && !shortcut) return;
    event.preventDefault();
    event.stopPropagation(); // Streamlit has keys of its own
    if (isArrow) this.inTurn(() => this.walk(event.key));
    else if (!event.repeat) shortcut();
  }

  async walk(key) {
    const { chosen } = this;
    const places = this.places();
    const along = (step) => this.choose(places[places.indexOf(chosen) + step] ?? chosen ?? places[0]);
    this.mustFocus = true;
    if (!chosen || key === "ArrowDown") return along(1);
    if (key === "ArrowUp") return along(-1);
    if (key === "ArrowRight" && chosen.row.children) return chosen.page ? along(1) : this.open(chosen);
    if (key === "ArrowLeft" && chosen.page) return this.toggle(chosen);
    if (key === "ArrowLeft" && chosen.parent !== this.root) this.choose(chosen.parent);
  }

  draw() {
    const hadFocus = this.rows.contains(document.activeElement);
    const lines = this.lines().map(({ place, after }) => (after ? this.pager(place) : this.line(place)));
    const toTop = this.root.id !== TOP && el("button.chip", { onclick: () => this.backToTop() }, "Back to the top");
    this.rows.replaceChildren(...[toTop, ...lines].filter(Boolean));

    const current = this.rows.querySelector("[aria-selected=true] .name") ?? this.rows.querySelector(".name");
    current?.setAttribute("tabindex", 0);
    if (hadFocus || this.mustFocus) current?.focus({ preventScroll: true });
    if (this.mustCentre && current) this.rows.scrollTop = current.offsetTop - this.rows.clientHeight / 3;
    if (this.mustFocus) current?.scrollIntoView({ block: "nearest" });
    this.mustFocus = false;
    this.mustCentre = false;
  }

  backToTop() {
    this.root = { id: TOP, depth: -1 };
    this.inTurn(() => this.open(this.root));
    this.goTo(TOP);
  }

  line(place) {
    const { row } = place;
    const fold = {
      onclick: () => this.inTurn(() => this.toggle(place)),
      "aria-label": `${place.page ? "Close" : "Open"} ${row.text}`,
      tabindex: -1,
    };
    const onclick = () => {
      this.clicks += 1;
      this.choose(place);
      this.address(place.id);
      this.inTurn(() => row.children && !place.page && this.open(place));
    };
    const count = row.children > 0 && el("small", {}, figureText(row.children));
    const name = el("button.name", { onclick, tabindex: -1 }, el("span", {}, row.text), count, statusBadge(row));
    const properties = {
      role: "treeitem",
      "aria-level": place.depth + 1,
      "aria-selected": String(place === this.chosen),
      "aria-expanded": row.children > 0 && String(Boolean(place.page)),
      style: indent(place.depth),
    };
    return el("div", properties, row.children ? el("button.fold", fold, "›") : el("span.fold"), name);
  }

  pager(place) {
    const { start, total, rows, pageLength } = place.page;
    if (total <= pageLength) return null;
    const turn = (label, from) => {
      const onclick = () => this.inTurn(() => this.turnPage(place, from));
      return el("button.chip", { onclick, disabled: from < 0 || from >= total }, label);
    };
    const [first, last, all] = [start + 1, start + rows.length, total].map(figureText);
    const range = el("span.note", {}, `${first} to ${last} of ${all}`);
    const parts = [turn("Previous", start - pageLength), range, turn("Next", start + pageLength)];
    return el("div.buttons.pager", { style: indent(place.depth + 1) }, parts);
  }
}

function indent(depth) {
  return `--depth: ${Math.min(depth, DEEPEST_INDENT)}`;
}

function statusBadge({ badge, isUnreviewed }) {
  return badge && el(isUnreviewed ? "span.badge.unreviewed" : "span.badge.fresh", {}, badge);
}
