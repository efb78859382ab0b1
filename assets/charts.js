// Plotly charts. A trace that names a run has a frame for each step of that run's α.
function loadPlotly() {
  // A report carries Plotly within itself.
  window.kindofPlotly ??= new Promise((resolve) => {
    document.head.append(el("script", { src: "kindof/plotly.min.js", onload: () => resolve(window.Plotly) }));
  });
  return window.kindofPlotly;
}

function chartPanel(board, panel) {
  const { data, layout } = structuredClone(panel.figure);
  const name = panel.title || panel.name;
  const node = el("div.chart", { role: "img", "aria-label": name, style: `height: ${layout.height}px` });
  let due = false;
  const plot = async () => {
    const plotly = await loadPlotly();
    due = false;
    if (!node.isConnected) return;
    const first = !node.data;
    await plotly.react(node, data, layout, { responsive: true, displayModeBar: false });
    if (first && panel.clicks) node.on("plotly_click", ({ points }) => board.tell(panel.clicks[points[0].pointIndex]));
  };
  // Drawing waits until the next frame has been painted, so that a chart never holds up a list.
  const draw = () => {
    if (!due) requestAnimationFrame(() => setTimeout(plot, node.data ? 0 : (panel.delay ?? 0)));
    due = true;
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
  const save = (format) => async () => {
    const figure = { data, layout: { ...layout, paper_bgcolor: "#fff" } };
    const size = { width: Math.max(node.clientWidth, 700), height: Math.max(layout.height, 380), scale: format === "png" ? 2 : 1 };
    (await loadPlotly()).downloadImage(figure, { format, filename: fileName(name), ...size });
  };
  return titled(panel, { PNG: save("png"), SVG: save("svg") }, el("div.plot", {}, node, panel.cursor && cursor(board, panel.cursor, layout)));
}

// Drawn over the chart, so that it moves without Plotly's help.
function cursor(board, id, { margin, xaxis }) {
  const node = el("div.cursor", { style: `top: ${margin.t}px; bottom: ${margin.b}px` });
  const [low, high] = xaxis.range;
  board.follow(id, (step) => {
    const share = (board.runs[id].alpha.grid[step] - low) / (high - low);
    node.style.left = `calc(${margin.l - 1}px + (100% - ${margin.l + margin.r}px) * ${share})`;
  });
  return node;
}
