// The recommendation's words, with its table beside them. app/panels/recommendation.py describes its data.

function recommendationPanel(board, panel) {
  const words = el("div.words", {}, board.build(panel.words));
  return el("section.recommendation", { "aria-label": "Recommendation" }, words, board.build(panel.figures));
}
