// Plotly charts. A trace with `meta: { run, frames }` follows that run's slider, and has a frame for each step of α.

const SAVED_CHART_MIN_WIDTH = 700;
const SAVED_CHART_MIN_HEIGHT = 380;
const PLOTLY_RETRY_MS = 1000;

// Fetches Plotly once for the whole page. A report carries Plotly within itself, and sets the promise beforehand.
// A fetch that fails is tried again until the server answers, so the charts that wait for it are drawn in the end.
function loadPlotly() {
  window.kindofPlotly ??= new Promise((resolve) => {
    const fetchScript = () => {
      const onerror = ({ target }) => {
        target.remove();
        setTimeout(fetchScript, PLOTLY_RETRY_MS);
      };
      document.head.append(el("script", { src: "kindof/plotly.min.js", onload: () => resolve(window.Plotly), onerror }));
    };
    fetchScript();
  });
  return window.kindofPlotly;
}

function chartPanel(board, panel) {
  const figure = structuredClone(panel.figure); // both Plotly and the sliders change it
  const name = panel.title || panel.name;
  const node = el("div.chart", { role: "img", "aria-label": name, style: `height: ${figure.layout.height}px` });
  const requestPlot = plotScheduler(board, panel, node, figure);

  for (const trace of figure.data) {
    if (!trace.meta?.frames) continue;
    const { run, frames } = trace.meta;
    delete trace.meta;
    board.follow(run, (step) => {
      Object.assign(trace, frames[step]);
      requestPlot();
    });
  }
  requestPlot();
  board.onClear(() => {
    if (isPlotted(node)) loadPlotly().then((plotly) => plotly.purge(node));
  });

  const downloads = {
    PNG: () => saveChart(node, figure, name, "png"),
    SVG: () => saveChart(node, figure, name, "svg"),
  };
  const cursor = panel.cursor && alphaCursor(board, panel.cursor, figure.layout);
  return titled(panel, downloads, el("div.plot", {}, node, cursor));
}

// Plotly keeps a chart's traces on its element.
function isPlotted(node) {
  return Boolean(node.data);
}

// Returns a function that asks for the chart to be drawn. Requests that come while one is pending are merged with it.
// Drawing waits until the browser has painted, so that a chart never holds up a list.
function plotScheduler(board, panel, node, { data, layout }) {
  let pending = false;

  async function plot() {
    const plotly = await loadPlotly();
    pending = false;
    if (!node.isConnected) return;

    const isFirstPlot = !isPlotted(node);
    await plotly.react(node, data, layout, { responsive: true, displayModeBar: false });
    if (isFirstPlot && panel.clicks) {
      node.on("plotly_click", ({ points }) => board.tell(panel.clicks[points[0].pointIndex]));
    }
  }

  return () => {
    if (pending) return;
    pending = true;
    requestAnimationFrame(() => {
      const delay = isPlotted(node) ? 0 : (panel.delay ?? 0);
      setTimeout(plot, delay);
    });
  };
}

async function saveChart(node, { data, layout }, name, format) {
  const onWhite = { data, layout: { ...layout, paper_bgcolor: "#fff" } };
  const options = {
    format,
    filename: fileName(name),
    width: Math.max(node.clientWidth, SAVED_CHART_MIN_WIDTH),
    height: Math.max(layout.height, SAVED_CHART_MIN_HEIGHT),
    scale: format === "png" ? 2 : 1,
  };
  const plotly = await loadPlotly();
  plotly.downloadImage(onWhite, options);
}

// A vertical line at the run's α. It lies over the chart, so that it moves without Plotly's help.
function alphaCursor(board, runId, { margin, xaxis }) {
  const node = el("div.cursor", { style: `top: ${margin.t}px; bottom: ${margin.b}px` });
  const [low, high] = xaxis.range;
  board.follow(runId, (step) => {
    const alpha = board.runs[runId].alpha.grid[step];
    const share = (alpha - low) / (high - low);
    node.style.left = `calc(${margin.l - 1}px + (100% - ${margin.l + margin.r}px) * ${share})`;
  });
  return node;
}
