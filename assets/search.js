// The search box. Enter takes what was typed, unless a suggestion was picked with the arrow keys.
//
// Python sends: the `corpus` id, the present `term`, the `question` that follows it, `offers` (rows of links under
// the box), and `resets` (the fields of the view that a new term sets too).

const NO_SUGGESTION = -1;

class Search {
  constructor(parent) {
    this.data = undefined; // what Python sent last
    this.suggestions = []; // each is [word, count in the corpus]
    this.picked = NO_SUGGESTION; // the index of the highlighted suggestion
    this.awaited = null; // the text whose suggestions are wanted
    this.typing = false; // while true, a rerun of the page must not overwrite the box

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
      oninput: () => this.fetchSuggestions(),
      onkeydown: (event) => this.pressKey(event),
      onblur: () => this.close(),
    });
    this.question = el("span");
    this.offers = el("div.offers");

    const box = el("label.box", {}, this.input, this.question);
    parent.append(el("div.kindof.search", {}, el("div.field", {}, box, this.list), this.offers));
    this.close();
  }

  receive(data) {
    const termChanged = data.term !== this.data?.term;
    const offersChanged = JSON.stringify(data.offers) !== JSON.stringify(this.data?.offers);
    this.data = data;

    if (termChanged && !this.typing) this.input.value = data.term;
    if (offersChanged) this.showOffers(data.offers);
    this.question.textContent = data.question;
  }

  // Goes on from the box that first_page.html showed while Streamlit was starting.
  takeOver(firstBox) {
    const early = firstBox.querySelector("input");
    const hadFocus = document.activeElement === early;
    const { value, selectionStart, selectionEnd } = early;
    const { state } = early.dataset;
    firstBox.remove();

    if (hadFocus) this.input.focus({ preventScroll: true });
    if (state === "entered" && value.trim()) {
      this.submit(value);
    } else if (state === "typed") {
      this.input.value = value;
      this.input.setSelectionRange(selectionStart, selectionEnd);
      if (hadFocus) this.fetchSuggestions();
    } else if (hadFocus) {
      this.input.select(); // the next key must replace the example term, which was not there at the click
    }
  }

  // A link that was followed may be gone from the new rows. Its focus then passes to the first of them.
  showOffers(offers) {
    const hadFocus = this.offers.contains(document.activeElement);
    this.offers.replaceChildren(...offers.map((offer) => this.offerRow(offer)));
    if (hadFocus) (this.offers.querySelector("button") ?? this.input).focus({ preventScroll: true });
  }

  offerRow({ label, links, trail }) {
    const chip = ({ text, message }) => el("button.chip", { onclick: () => this.send(message) }, text);
    return el(trail ? "span.trail" : "span", {}, label, links.map(chip));
  }

  async fetchSuggestions() {
    const typed = this.input.value;
    this.awaited = typed;
    this.typing = true;
    this.pick(NO_SUGGESTION);

    const query = new URLSearchParams({ corpus: this.data.corpus, start: typed });
    const suggestions = await fetch(`kindof/suggest?${query}`)
      .then((response) => (response.ok ? response.json() : []))
      .catch(() => []); // the box works without them, and the next key asks again
    // The user may have typed on, or left the box, while the server answered.
    if (this.awaited === typed) this.showSuggestions(suggestions);
  }

  showSuggestions(suggestions) {
    const option = ([word, count], index) => {
      // A click would come too late: by then the box has lost the focus, which closes the list.
      const properties = { role: "option", id: `kindof-suggestion-${index}`, onmousedown: () => this.submit(word) };
      return el("li", properties, word, el("small", {}, compactNumber.format(count)));
    };
    this.suggestions = suggestions;
    this.list.replaceChildren(...suggestions.map(option));
    this.list.hidden = suggestions.length === 0;
    this.input.setAttribute("aria-expanded", suggestions.length > 0);
    this.pick(NO_SUGGESTION);
  }

  pick(picked) {
    const options = [...this.list.children];
    this.picked = picked;
    options.forEach((option, index) => option.setAttribute("aria-selected", index === picked));
    this.input.setAttribute("aria-activedescendant", options[picked]?.id ?? "");
  }

  pressKey(event) {
    if (event.key === "ArrowDown") {
      event.preventDefault();
      this.pick(Math.min(this.picked + 1, this.suggestions.length - 1));
    } else if (event.key === "ArrowUp") {
      event.preventDefault();
      this.pick(Math.max(this.picked - 1, NO_SUGGESTION));
    } else if (event.key === "Escape") {
      this.close();
    } else if (event.key === "Enter" && !event.isComposing) {
      const pickedWord = this.suggestions[this.picked]?.[0];
      this.submit(pickedWord ?? this.input.value);
    }
  }

  close() {
    this.awaited = null;
    this.typing = false;
    this.showSuggestions([]);
  }

  submit(term) {
    this.input.value = term;
    this.close();
    if (term.trim()) this.send({ set: { term, ...this.data.resets } });
  }
}

// Streamlit calls this at every rerun. The box is made once, and kept on its parent.
function mountSearch({ parentElement, data, setTriggerValue }) {
  parentElement.search ??= new Search(parentElement);
  parentElement.search.send = (message) => {
    announce(message);
    setTriggerValue("message", message);
  };
  parentElement.search.receive(data);

  const firstBox = document.getElementById("first-box");
  if (firstBox) parentElement.search.takeOver(firstBox);
}
