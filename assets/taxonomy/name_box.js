// A box in which a concept is named, with suggestions from the server. It outlasts the redrawing of its panel.
//
// Enter takes what was typed, unless a suggestion was picked with the arrow keys. So a quick typist never waits for
// the suggestions, and the server says if the name is misspelt or fits several concepts.

const NOTHING_PICKED = -1;

class NameBox {
  // `onChoose` gets { term, text }, which is `typed` unless it was suggested, and `isNew` if it is to be made.
  // Without `concepts` nothing is suggested. `except` is the id of a concept that is not to be offered.
  constructor({ label, text = "", concepts, except, mayBeNew, onChoose, onClose }) {
    Object.assign(this, { concepts, except, mayBeNew, onChoose, onClose });
    this.choices = [];
    this.picked = NOTHING_PICKED;
    this.list = el("ul.choices", { role: "listbox", id: `choices-${randomId()}`, "aria-label": "Suggestions" });
    this.input = el("input", {
      role: concepts && "combobox",
      "aria-label": label,
      "aria-controls": this.list.id,
      placeholder: label,
      value: text,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      oninput: () => this.suggest(),
      onkeydown: (event) => this.pressKey(event),
    });
    this.input.select();

    const buttons = onClose && [
      el("button.chip", { onclick: () => this.submit() }, "OK"),
      el("button.chip", { onclick: onClose }, "Cancel"),
    ];
    this.node = el("div.name-box", {}, el("div.entry", {}, el("div.box", {}, this.input), buttons), this.list);
    this.suggest();
  }

  // It can take the focus only once it is in the page.
  focus() {
    queueMicrotask(() => this.input.focus());
  }

  async suggest() {
    const text = this.input.value.trim();
    this.pick(NOTHING_PICKED);
    if (!text || !this.concepts) return this.show([]);
    if (this.isAsking) return; // one question at a time, or a quick typist would queue many

    this.isAsking = true;
    const found = await this.concepts.search(text).catch(() => undefined); // the box works without suggestions
    this.isAsking = false;
    if (this.input.value.trim() !== text) return this.suggest();
    if (!found) return this.show([]);

    const choice = ({ id, text, path }, lead) => ({ term: id, text, lead, about: pathText(path) || "top level" });
    const choices = found.matches.map((match) => choice(match));
    choices.push(...found.close.map((match) => choice(match, "Did you mean ")));
    if (this.mayBeNew && !found.isKnown) {
      choices.push({ term: text, text, typed: true, isNew: true, lead: "A new concept: ", about: "It joins the queue" });
    }
    this.show(choices.filter(({ term }) => term !== this.except));
    if (!this.choices.length) this.list.append(el("li.note", {}, "No concept has such a name."));
  }

  show(choices) {
    const option = (choice, place) => {
      const properties = { role: "option", id: `${this.list.id}-${place}`, onclick: () => this.onChoose(choice) };
      return el("li", properties, el("span", {}, choice.lead, el("b", {}, choice.text)), el("small", {}, choice.about));
    };
    this.choices = choices;
    this.list.replaceChildren(...choices.map(option));
    if (this.concepts) this.input.setAttribute("aria-expanded", choices.length > 0);
    this.pick(NOTHING_PICKED);
  }

  pick(picked) {
    const options = [...this.list.querySelectorAll("[role=option]")];
    this.picked = picked;
    options.forEach((option, place) => option.setAttribute("aria-selected", place === picked));
    options[picked]?.scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-activedescendant", options[picked]?.id ?? "");
  }

  pressKey(event) {
    if (event.isComposing) return; // Enter and Escape belong to the input method
    if (event.repeat && !this.hasBegun) return event.preventDefault(); // the key that opened the box is still down
    this.hasBegun = true;

    const actions = {
      ArrowDown: () => this.pick(Math.min(this.picked + 1, this.choices.length - 1)),
      ArrowUp: () => this.pick(Math.max(this.picked - 1, NOTHING_PICKED)),
      Enter: () => this.submit(),
      Escape: () => (this.onClose ? this.onClose() : this.clear()),
    };
    if (!actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
  }

  submit() {
    const text = this.input.value.trim();
    if (text) this.onChoose(this.choices[this.picked] ?? { term: text, text, typed: true });
  }

  clear() {
    this.input.value = "";
    this.show([]);
  }
}
