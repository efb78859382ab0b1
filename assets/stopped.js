// While the server is away, the page says that kindof has stopped. Streamlit reconnects by itself.
// page.css shows the notice, by the state of the connection, and hides Streamlit's own.

const STREAMLITS_HEADING = "Connection error";

function stoppedNotice() {
  return el(
    "div.kindof-stopped",
    { role: "alert" },
    el("h2", {}, "kindof has stopped"),
    el(
      "p",
      {},
      "To start it again, run ",
      el("code", {}, "kindof serve"),
      " in a terminal, with the same options as before (or ",
      el("code", {}, "kindof demo"),
      "). Saved work is kept, and this page comes back by itself.",
    ),
    el(
      "p",
      {},
      "If kindof printed a different link, open that. If someone shared this page with you, " +
        "check your connection or ask them for a new link.",
    ),
  );
}

// Streamlit's dialog is modal, so even unseen it would take the keys, and hide the notice from screen readers.
function closeStreamlitsDialog() {
  for (const dialog of document.querySelectorAll('[role="dialog"]')) {
    if (dialog.textContent.includes(STREAMLITS_HEADING)) dialog.querySelector('[aria-label="Close"]')?.click();
  }
}

function announceStops() {
  document.body.append(stoppedNotice());
  new MutationObserver(closeStreamlitsDialog).observe(document.body, { childList: true });
}
