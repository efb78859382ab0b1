// Where the scripts get a list's concepts from, a few at a time. app/panels/taxonomy/tree.py makes the answers.

const TOP = ""; // the id that stands for the top level

class ServedConcepts {
  // `source` holds the parameters that name the list.
  constructor(source) {
    this.source = source;
  }

  async ask(question, parameters) {
    const query = new URLSearchParams({ ...this.source, question, ...parameters });
    const response = await fetch(`kindof/concepts?${query}`);
    if (!response.ok) throw new Error(response.statusText);
    return response.json();
  }

  branch(id, start, around = "") {
    return this.ask("branch", { id, start, around });
  }

  concept(id) {
    return this.ask("concept", { id });
  }

  parent(id) {
    return this.ask("parent", { id });
  }

  sizes(id) {
    return this.ask("sizes", { id });
  }

  search(text) {
    return this.ask("search", { text });
  }
}

// An exported file has no server, so it carries every concept.
class CarriedConcepts {
  constructor({ concepts, pageLength, mostMatches, longestPath }) {
    Object.assign(this, { pageLength, mostMatches, longestPath });
    this.byId = new Map(concepts.map((concept) => [concept.id, concept]));
    this.children = new Map([TOP, ...this.byId.keys()].map((id) => [id, []]));
    for (const concept of concepts) {
      for (const parent of concept.above.length ? concept.above : [TOP]) this.children.get(parent).push(concept);
    }
  }

  async branch(id, start, around = "") {
    const children = this.children.get(id);
    const place = children.findIndex((child) => child.id === around);
    const first = place < 0 ? start : place - (place % this.pageLength);
    const rows = children.slice(first, first + this.pageLength);
    return { rows, start: first, total: children.length, pageLength: this.pageLength };
  }

  async concept(id) {
    const concept = this.byId.get(id);
    return { ...concept, paths: concept.above.map((parent) => this.pathTo(parent)), rejected: [], merged: [] };
  }

  async sizes() {
    return { branches: [] };
  }

  async search(text) {
    const folded = (name) => name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
    const wanted = folded(text.trim());
    const found = [...this.byId.values()].filter(({ text, synonyms }) =>
      [text, ...synonyms].some((name) => folded(name).includes(wanted)),
    );
    found.sort((first, second) => first.text.length - second.text.length);
    const withPath = (concept) => ({ ...concept, path: this.pathTo(concept.above[0]) });
    return { matches: found.slice(0, this.mostMatches).map(withPath), close: [] };
  }

  pathTo(id) {
    const steps = [];
    let concept = this.byId.get(id);
    while (concept && steps.length < this.longestPath) {
      steps.unshift(concept);
      concept = this.byId.get(concept.above[0]);
    }
    return { steps, isCut: Boolean(concept) };
  }
}

function pathText({ steps, isCut }) {
  return [...(isCut ? ["…"] : []), ...steps.map((step) => step.text)].join(" › ");
}
