// While the server is away, the page says that kindof has stopped. Streamlit reconnects by itself.
// page.css hides Streamlit's own notice.

const STREAMLITS_HEADING = "Connection error";
const SCRIPT_STATE = "data-test-script-state";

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

// A server that has started again drops clicks until it has drawn the page, so the notice stays for that long.
function showWhileAway(notice) {
  let hasBegun = false; // whether a draw has begun since the connection came back
  const update = (changes) => {
    const { testConnectionState, testScriptState } = changes[0].target.dataset;
    if (testConnectionState !== "CONNECTED") {
      hasBegun = false;
      notice.classList.add("shown");
    } else if (testScriptState === "running") {
      hasBegun ||= changes.some((change) => change.attributeName === SCRIPT_STATE);
    } else if (hasBegun) {
      notice.classList.remove("shown");
    }
  };
  const attributeFilter = ["data-test-connection-state", SCRIPT_STATE];
  new MutationObserver(update).observe(document.body, { subtree: true, attributeFilter });
}

function announceStops() {
  const notice = stoppedNotice();
  document.body.append(notice);
  showWhileAway(notice);
  new MutationObserver(closeStreamlitsDialog).observe(document.body, { childList: true });
}
