// Tables and Plotly charts. A row or a trace that names a run has a frame for each step of that run's α.
function titled(panel, ...body) {
  const head = el("header", {}, panel.title && el("h3", {}, panel.title));
  return el("section.figure", {}, head, body, panel.caption && el("p.note", {}, panel.caption));
}

function tablePanel(board, panel) {
  const alignment = (place) => (panel.headings[place].numeric ? ".number" : "");
  const body = panel.rows.map((row) => {
    const run = board.runs[row.run];
    const line = el("tr", { style: tinted(run), "data-method": run.method });
    board.follow(run.id, (step) => {
      const cells = row.frames[step].map((cell, place) => el(`td${alignment(place + 1)}`, {}, cell));
      line.replaceChildren(el("th.run", { scope: "row" }, run.label), ...cells);
    });
    return line;
  });
  const headings = panel.headings.map(({ text, about }, place) => el(`th${alignment(place)}`, { title: about }, text));
  return titled(panel, el("div.scroll", {}, el("table", {}, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, body))));
}

function loadPlotly() {
  window.kindofPlotly ??= new Promise((resolve) => {
    document.head.append(el("script", { src: "kindof/plotly.min.js", onload: () => resolve(window.Plotly) }));
  });
  return window.kindofPlotly;
}

function chartPanel(board, panel) {
  const { data, layout } = structuredClone(panel.figure);
  const node = el("div.chart", { role: "img", "aria-label": panel.title, style: `height: ${layout.height}px` });
  const config = { responsive: true, displayModeBar: false };
  let due = false;
  // Drawing waits for the next frame, so that a chart never holds up a list.
  const draw = () => {
    if (due) return;
    due = true;
    requestAnimationFrame(async () => {
      const plotly = await loadPlotly();
      due = false;
      if (node.isConnected) plotly.react(node, data, layout, config);
    });
  };
  for (const trace of data.filter((trace) => trace.meta?.frames)) {
    const { run, frames } = trace.meta;
    delete trace.meta;
    board.follow(run, (step) => {
      Object.assign(trace, frames[step]);
      draw();
    });
  }
  draw();
  board.onClear(() => node.data && loadPlotly().then((plotly) => plotly.purge(node)));
  return titled(panel, node);
}
