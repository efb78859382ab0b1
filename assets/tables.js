// Tables, whose cells may follow a run's α. A download holds what is on show.
function titled(panel, tools, body) {
  const buttons = Object.entries(tools).map(([text, onclick]) => el("button.quiet", { onclick, title: `Download as ${text}` }, text));
  const shelf = el("span.tools", {}, buttons);
  const note = el("p.note", {}, panel.caption);
  const parts = panel.title ? [el("header", {}, el("h3", {}, panel.title), shelf), body, note] : [body, el("header", {}, note, shelf)];
  return el("section.figure", { "aria-label": panel.title || panel.name }, panel.bare ? body : parts);
}

function tablePanel(board, panel) {
  const alignment = (place) => (panel.headings[place].numeric ? ".number" : "");
  const line = (cells) => {
    if (cells.length === 1 && panel.headings.length > 1) return el("tr", {}, el("th", { colspan: panel.headings.length }, cells[0]));
    const method = board.runs[cells[0].run]?.method;
    return el("tr", { "data-method": method }, cells.map((cell, place) => tableCell(board, cell, `td${alignment(place)}`)));
  };
  const headings = panel.headings.map(({ text }, place) => el(`th${alignment(place)}`, { title: panel.about?.[text] }, text));
  const table = el(panel.compact ? "table.compact" : "table", {}, el("thead", {}, el("tr", {}, headings)), el("tbody", {}, panel.rows.map(line)));
  const save = () => download(`${fileName(panel.title)}.csv`, tableAsCsv(table, panel.context ?? {}));
  return titled(panel, { CSV: save }, el(panel.scrolls ? "div.scroll.short-scroll" : "div.scroll", {}, table));
}

function tableCell(board, cell, tag) {
  if (typeof cell === "string") return el(tag, {}, cell);
  if (cell.message) return el(tag, {}, board.interactive ? el("button", { onclick: () => board.tell(cell.message) }, cell.text) : cell.text);
  if (!cell.frames) return el(`${tag}.run`, { style: tinted(board.runs[cell.run]) }, cell.text);
  const node = el(tag);
  board.follow(cell.run, (step) => (node.textContent = cell.frames[step]));
  return node;
}

function tableAsCsv(table, context) {
  const field = (text) => {
    const figure = text.replace(/^−/, "-").replace(/^\+/, "").replace(/,(?=\d{3})/g, "");
    if (/^-?\d+(\.\d+)?$/.test(figure)) return figure;
    return `"${text.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`; // spreadsheets would run such text
  };
  const grouped = table.querySelector("tbody th");
  let group = "group";
  const lines = [];
  for (const row of table.rows) {
    const cells = [...row.cells].map((cell) => cell.textContent);
    if (row.matches("tbody tr:has(th)")) group = cells[0];
    else lines.push([...cells, ...(grouped ? [group] : []), ...Object[lines.length ? "values" : "keys"](context)]);
  }
  return `\ufeff${lines.map((cells) => `${cells.map(field).join(",")}\n`).join("")}`;
}
