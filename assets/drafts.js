// Keeps unsaved names and notes in the tab's own storage, where they outlast a reload and nobody else sees them.
//
// Python sends: the session's `drafts` by saved name (app/views/present/drafts.py describes them), the saved name of
// the one that is `open`, the `terms` that have a field for a note, and whether the session has `restored` the drafts
// that the tab held.

const DRAFTS_KEY = "kindof drafts";
const DRAFT_FIELDS = { name: '.st-key-draft input[aria-label="Name"]', notes: ".st-key-draft textarea" };

// The term whose note has the focus, if any has.
function notedTerm(terms) {
  const fields = [...document.querySelectorAll(".st-key-term-notes textarea")];
  return [...new Set(terms)][fields.indexOf(document.activeElement)];
}

function isEdited([savedName, draft]) {
  const written = (termNotes = {}) => JSON.stringify(Object.entries(termNotes).sort());
  const { notes = "", term_notes } = draft.seen ?? {};
  return draft.name !== savedName || draft.notes !== notes || written(draft.term_notes) !== written(term_notes);
}

// Streamlit sends a field's text only when the user leaves it, and its answer may come after more has been typed.
// So what was typed stands over Python's copy, until that has caught up.
function noteTyping({ open, terms }, unsent) {
  const field = document.activeElement;
  const part = Object.keys(DRAFT_FIELDS).find((name) => field.matches(DRAFT_FIELDS[name]));
  const term = notedTerm(terms);
  if (part || term !== undefined) unsent.set(field, { open, part, term, text: field.value });
}

function storeDrafts(data, unsent) {
  const drafts = structuredClone(data.drafts);
  for (const [field, { open, part, term, text }] of unsent) {
    const texts = part ? drafts[open] : drafts[open]?.term_notes;
    const key = part ?? term;
    if (!field.isConnected || !texts || field.value !== text || (texts[key] ?? "") === text) unsent.delete(field);
    else texts[key] = text;
  }
  const edited = Object.entries(drafts).filter(isEdited);
  sessionStorage.setItem(DRAFTS_KEY, JSON.stringify(Object.fromEntries(edited)));
}

// Streamlit calls this whenever the data change, and calls what it returns when the editor leaves the page.
function mountDrafts({ parentElement, data, setTriggerValue }) {
  if (!data.restored) {
    setTriggerValue("message", { drafts: JSON.parse(sessionStorage.getItem(DRAFTS_KEY) ?? "{}") });
    return;
  }
  const unsent = (parentElement.unsent ??= new Map());
  // The slides turn to the term whose note is being written.
  const onFocus = () => dispatchEvent(new CustomEvent("kindof-note", { detail: notedTerm(data.terms) }));
  const onTyping = () => {
    onFocus();
    noteTyping(data, unsent);
    storeDrafts(data, unsent);
  };

  parentElement.listeners?.abort();
  const listeners = (parentElement.listeners = new AbortController());
  addEventListener("input", onTyping, { signal: listeners.signal });
  addEventListener("focusin", onFocus, { signal: listeners.signal });
  addEventListener("kindof-slides", onFocus, { signal: listeners.signal }); // they may be drawn after the fields
  if (document.activeElement.value) onTyping(); // typing may have begun before this script ran
  else storeDrafts(data, unsent);
  return () => listeners.abort();
}
