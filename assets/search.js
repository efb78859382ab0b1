// The search box. Enter takes what was typed, unless a suggestion was picked with the arrow keys.
class Search {
  constructor(parent) {
    this.options = [];
    this.list = el("ul", { role: "listbox", id: "kindof-suggestions", hidden: "" });
    this.input = el("input", {
      type: "text",
      role: "combobox",
      placeholder: "Type a term and press Enter",
      "aria-label": "Term",
      "aria-autocomplete": "list",
      "aria-controls": this.list.id,
      autocomplete: "off",
      spellcheck: "false",
      oninput: () => this.suggest(),
      onkeydown: (event) => this.press(event),
      onblur: () => this.close(),
    });
    this.offers = el("div.offers");
    this.question = el("span");
    const box = el("label.box", {}, this.input, this.question);
    parent.append(el("div.kindof.search", {}, el("div.field", {}, box, this.list), this.offers));
    this.close();
  }

  receive(data) {
    if (data.term !== this.data?.term && !this.typing) this.input.value = data.term;
    this.question.textContent = data.question;
    if (JSON.stringify(data.offers) !== JSON.stringify(this.data?.offers)) {
      const chip = ({ text, message }) => el("button.chip", { onclick: () => this.send(message) }, text);
      const offer = ({ label, links, trail }) => el(trail ? "span.trail" : "span", {}, label, links.map(chip));
      this.offers.replaceChildren(...data.offers.map(offer));
    }
    this.data = data;
  }

  async suggest() {
    this.typing = true;
    const typed = (this.asked = this.input.value);
    this.highlight(-1);
    const response = await fetch(`kindof/suggest?${new URLSearchParams({ corpus: this.data.corpus, start: typed })}`);
    const options = response.ok ? await response.json() : [];
    if (this.asked === typed) this.offer(options);
  }

  offer(options) {
    this.options = options;
    const option = ([word, count], place) => {
      const properties = { role: "option", id: `kindof-suggestion-${place}`, onmousedown: () => this.submit(word) };
      return el("li", properties, word, el("small", {}, compactNumber.format(count)));
    };
    this.list.replaceChildren(...options.map(option));
    this.list.hidden = !options.length;
    this.input.setAttribute("aria-expanded", options.length > 0);
    this.highlight(-1);
  }

  highlight(place) {
    this.picked = place;
    [...this.list.children].forEach((option, other) => option.setAttribute("aria-selected", other === place));
    this.input.setAttribute("aria-activedescendant", this.list.children[place]?.id ?? "");
  }

  press(event) {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (move) {
      event.preventDefault();
      this.highlight(Math.max(-1, Math.min(this.picked + move, this.options.length - 1)));
    }
    if (event.key === "Escape") this.close();
    if (event.key === "Enter" && !event.isComposing) this.submit(this.options[this.picked]?.[0] ?? this.input.value);
  }

  close() {
    this.asked = null;
    this.typing = false;
    this.offer([]);
  }

  submit(term) {
    this.input.value = term;
    this.close();
    if (term.trim()) this.send({ set: { term, ...this.data.resets } });
  }
}

function mountSearch({ parentElement, data, setTriggerValue }) {
  parentElement.search ??= new Search(parentElement);
  parentElement.search.send = (message) => setTriggerValue("message", message);
  parentElement.search.receive(data);
}
