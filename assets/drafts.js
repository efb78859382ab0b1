// Keeps unsaved names and notes in the tab's own storage, where they outlast a reload and nobody else sees them.
//
// Python sends: the session's `drafts` by saved name (app/views/widgets/drafts.py describes them), the saved name of
// the one that is `open`, and whether the session has `restored` those that the tab held.

const DRAFTS_KEY = "kindof drafts";
const DRAFT_FIELDS = { name: '.st-key-draft input[aria-label="Name"]', notes: ".st-key-draft textarea" };

function storeDrafts({ drafts, open }) {
  // Streamlit sends a field's text only when the user leaves it.
  for (const [part, selector] of Object.entries(DRAFT_FIELDS)) {
    if (document.activeElement.matches(selector)) drafts[open][part] = document.activeElement.value;
  }
  const isEdited = ([savedName, { name, notes, seen }]) => name !== savedName || notes !== (seen?.notes ?? "");
  const edited = Object.entries(drafts).filter(isEdited);
  sessionStorage.setItem(DRAFTS_KEY, JSON.stringify(Object.fromEntries(edited)));
}

// Streamlit calls this whenever the data change, and calls what it returns when the editor leaves the page.
function mountDrafts({ parentElement, data, setTriggerValue }) {
  if (!data.restored) {
    setTriggerValue("message", { drafts: JSON.parse(sessionStorage.getItem(DRAFTS_KEY) ?? "{}") });
    return;
  }
  removeEventListener("input", parentElement.onTyping);
  parentElement.onTyping = () => storeDrafts(data);
  addEventListener("input", parentElement.onTyping);
  storeDrafts(data);
  return () => removeEventListener("input", parentElement.onTyping);
}
