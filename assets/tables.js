// Tables, whose cells may follow a run's α. app/panels/board.py describes their data.
// A download holds what is on show.

// Puts a table or a chart in a section with its title, its caption and its download buttons.
// `downloads` maps the name of each format to the function that saves it.
function titled(panel, downloads, body) {
  const button = ([format, onclick]) => el("button.quiet", { onclick, title: `Download as ${format}` }, format);
  const tools = el("span.tools", {}, Object.entries(downloads).map(button));
  const caption = el("p.note", {}, panel.caption);

  let parts;
  if (panel.bare) parts = [body];
  else if (panel.title) parts = [el("header", {}, el("h3", {}, panel.title), tools), body, caption];
  else parts = [body, el("header", {}, caption, tools)];
  return el("section.figure", { "aria-label": panel.title || panel.name }, parts);
}

function tablePanel(board, panel) {
  const heading = ({ text, numeric }) => el(numeric ? "th.number" : "th", { title: panel.about?.[text] }, text);
  const head = el("thead", {}, el("tr", {}, panel.headings.map(heading)));
  const rows = panel.rows.map((cells) => tableRow(board, panel.headings, cells));
  const table = el(panel.compact ? "table.compact" : "table", {}, head, el("tbody", {}, rows));

  const scroller = el(panel.scrolls ? "div.scroll.short-scroll" : "div.scroll", {}, table);
  const saveCsv = () => download(`${fileName(panel.name ?? panel.title)}.csv`, tableAsCsv(board, panel));
  return titled(panel, panel.sheet ? { CSV: saveCsv } : {}, scroller);
}

function tableRow(board, headings, cells) {
  const headsGroup = cells.length === 1 && headings.length > 1;
  if (headsGroup) return el("tr", {}, el("th", { colspan: headings.length }, cells[0]));

  const run = board.runs[cells[0].run];
  const nodes = cells.map((cell, index) => tableCell(board, cell, headings[index].numeric ? "td.number" : "td"));
  return el("tr", { "data-method": run?.method }, nodes);
}

// A cell is a string, a link, a button that gives verdicts, a text for each step of a run's α, or a run's label.
function tableCell(board, cell, tag) {
  if (typeof cell === "string") return el(tag, {}, cell);

  if (cell.message) {
    if (!board.interactive) return el(tag, {}, cell.text);
    return el(tag, {}, el("button", { onclick: () => board.tell(cell.message) }, cell.text));
  }

  if (cell.action) return el(tag, {}, board.interactive && verdictButton(board, cell));

  if (cell.frames) {
    const node = el(tag);
    board.follow(cell.run, (step) => {
      node.textContent = cell.frames[step];
    });
    return node;
  }

  return el(`${tag}.run`, { style: tinted(board.runs[cell.run]) }, cell.text);
}

// The table's sheet (app/panels/sheets.py) at the α on show. Each entry of its `context` becomes another column.
function tableAsCsv(board, { sheet, context = {} }) {
  const field = (value) => {
    if (value?.frames) return field(value.frames[board.steps[value.run]]);
    return typeof value === "string" ? textField(value) : (value ?? "");
  };
  const lines = [
    [...sheet.headings, ...Object.keys(context)],
    ...sheet.rows.map((values) => [...values, ...Object.values(context)]),
  ];
  const byteOrderMark = "\ufeff"; // by which Excel knows that the file is UTF-8
  return byteOrderMark + lines.map((values) => `${values.map(field).join(",")}\n`).join("");
}

// Text that a spreadsheet would run as a formula gets an apostrophe, by the rule of engine/reading/formula_guard.py.
function textField(text) {
  const inert = text.replace(/^'*([=+@\t\r]|-(?!\d+(\.\d+)?$))/, "'$&");
  return `"${inert.replaceAll('"', '""')}"`;
}
