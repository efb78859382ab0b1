// A term's first answer, with its probability, its voters and its best sentence. It follows the run's slider.
// app/panels/first_answer.py describes its data.

function firstAnswerPanel(board, panel) {
  const run = board.runs[panel.run];
  const node = el("section.first-answer", { style: tinted(run), "aria-label": "First answer", "aria-live": "polite" });
  if (!panel.frames) {
    node.append(el("p", {}, el("b", {}, `${run.label}: `), panel.reason));
    return node;
  }

  let shown;
  board.follow(run.id, (step) => {
    const answer = panel.answers[panel.frames[step]];
    if (answer !== shown) node.replaceChildren(...answerLines(answer));
    shown = answer;
  });
  return node;
}

function answerLines({ claim, votes, heading, quote, remark }) {
  const [before, bold, after] = claim;
  const lines = [el("p.claim", {}, before, el("b", {}, bold), after), el("p.note", {}, votes)];
  if (quote) {
    const sentence = quotedSentence(quote);
    sentence.className = "sentence";
    sentence.prepend(el("span.note", {}, `${heading}: `));
    lines.push(sentence);
  }
  if (remark) lines.push(el("p.sentence", {}, remark));
  return lines;
}
