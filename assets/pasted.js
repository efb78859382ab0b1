// Keeps the terms of Explore's List in the tab's own storage, where they outlast a reload. They are too many for the address.

const PASTED_KEY = "kindof pasted terms";

function storeTypedTerms({ target }) {
  if (target.matches(".st-key-pasted-terms textarea")) sessionStorage.setItem(PASTED_KEY, target.value);
}

// Streamlit calls this whenever the box's `text` changes, and calls what it returns when the box leaves the page.
function mountPasted({ data, setTriggerValue }) {
  const stored = sessionStorage.getItem(PASTED_KEY);
  const isFirstSinceLoad = !window.kindofPastedMounted;
  window.kindofPastedMounted = true;
  if (isFirstSinceLoad && stored) setTriggerValue("message", { text: stored });
  else if (data.text) sessionStorage.setItem(PASTED_KEY, data.text); // as from an uploaded file

  addEventListener("input", storeTypedTerms); // Streamlit sends the text only when the user leaves the box
  return () => removeEventListener("input", storeTypedTerms);
}
