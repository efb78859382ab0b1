// What the card shows beside its options: both definitions, where the parent stands, and the corpus's sentences.
// They are fetched apart from the page, so that no verdict waits for them.

const SOME_SYNONYMS = 4;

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
    const lines = concept.then((found) => parentLines({ ...found, ...option }, item));
    fill(lines, "The parent could not be fetched.");
  }
  if (panel.source.corpus) {
    const query = new URLSearchParams({ corpus: panel.source.corpus, term: item.text, parent: option?.text ?? "" });
    const groups = fetch(`kindof/sentences?${query}`).then((response) => response.json());
    fill(groups.then(sentenceLines), "The sentences could not be fetched.");
  }
  return node;
}

function definitionLines({ text, definition, synonyms }) {
  const some = synonyms.slice(0, SOME_SYNONYMS).join(", ");
  const heading = el("h4", {}, text, some && el("small", {}, `also ${some}`));
  return [heading, definition ? el("p.meaning", {}, definition) : el("p.note", {}, "No definition.")];
}

function parentLines(parent, item) {
  const line = (label, text) => el("p.fact", {}, el("span", {}, label), el("span", {}, text));
  const doubt = parent.isUnreviewed ? " (unreviewed)" : "";
  const places = parent.paths.map((path) => line("Under", pathText(path) + doubt));
  return [
    ...definitionLines(parent),
    parent.isGroup && el("p.note", {}, "The list lacks this group. Accepting it makes it a concept."),
    ...places,
    parent.below && line("Children", parent.below),
    parent.proposedBelow && parent.proposedBelow !== item.text && line("Proposed", parent.proposedBelow),
    parent.reasons?.length > 0 && line("Why", parent.reasons.join(" · ")),
  ];
}

function sentenceLines(groups) {
  if (!groups.length) return [el("p.note", {}, "The corpus has no sentence to show.")];
  const sentence = ({ before, marked, after, source }) =>
    el("p.sentence", {}, before, el("mark", {}, marked), after, el("small", {}, source));
  return groups.flatMap(({ heading, quotes }) => [el("h4", {}, heading), ...quotes.map(sentence)]);
}
