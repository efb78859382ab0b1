// What the card shows beside its options: both definitions, where the parent stands, and the corpus's sentences.
// They are fetched apart from the page, so that no verdict waits for them.

function evidenceBox(board, panel, item, option) {
  const key = JSON.stringify([panel.source, item.term, option?.term]);
  if (board.evidence?.key === key) return board.evidence.node;

  const node = el("section.evidence", { "aria-label": "Evidence" }, el("div", {}, definitionLines(item)));
  board.evidence = { key, node };
  const fill = (fetching, failure) => {
    const part = node.appendChild(el("div"));
    fetching
      .then((children) => part.append(...children.filter(Boolean)))
      .catch(() => {
        part.append(el("p.note", {}, failure));
        board.evidence = undefined; // the next draw tries again
      });
  };

  if (option) {
    const concept = new ServedConcepts(panel.source).parent(option.term);
    fill(concept.then((found) => parentLines({ ...found, ...option })), "The parent could not be fetched.");
  }
  if (panel.source.corpus) {
    const query = new URLSearchParams({ corpus: panel.source.corpus, term: item.text, parent: option?.text ?? "" });
    const groups = fetch(`kindof/sentences?${query}`).then((response) => response.json());
    fill(groups.then(sentenceLines), "The sentences could not be fetched.");
  }
  return node;
}

function definitionLines({ text, definition, synonyms }) {
  const heading = el("h4", {}, text, synonyms.length > 0 && el("small", {}, `also ${synonyms.join(", ")}`));
  return [heading, definition ? el("p.meaning", {}, definition) : el("p.note", {}, "No definition.")];
}

function parentLines(parent) {
  const { paths, children, someChildren } = parent;
  const others = children - someChildren.length;
  const kinds = someChildren.join(", ") + (others > 0 ? `, and ${figureText(others)} more` : "");
  const line = (label, text) => el("p.fact", {}, el("span", {}, label), el("span", {}, text));
  const places = paths.map((path) => line("Under", pathText(path)));
  return [
    ...definitionLines(parent),
    parent.isGroup && el("p.note", {}, "The list lacks this group. Accepting it makes it a concept."),
    ...places,
    children > 0 && line(parent.isGroup ? "Gathers" : "Children", kinds),
    parent.reasons?.length > 0 && line("Why", parent.reasons.join(" · ")),
  ];
}

function sentenceLines(groups) {
  if (!groups.length) return [el("p.note", {}, "The corpus has no sentence to show.")];
  const sentence = ({ before, marked, after, source }) =>
    el("p.sentence", {}, before, el("mark", {}, marked), after, el("small", {}, source));
  return groups.flatMap(({ heading, quotes }) => [el("h4", {}, heading), ...quotes.map(sentence)]);
}
