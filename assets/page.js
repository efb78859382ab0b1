// Rules for the whole dashboard, which hold for Streamlit's controls and for kindof's alike.

// Controls that are meant to be clicked several times in a row.
const REPEATABLE = '[data-repeats], [data-testid^="stNumberInputStep"]';
// Controls that hand over what is on show.
const HANDING_OVER = '[data-testid="stDownloadButton"] button, .st-key-link button, .kindof [title^="Download as"]';
const SETTLING_CHECK_MS = 100;

// A double click counts as one click. By its second half, something else may lie under the pointer: Unpin for Pin.
function dropRepeatedClick(event) {
  if (event.detail < 2 || event.target.closest(REPEATABLE)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

// A slider shows its α before the server knows of it, but files and links are made on the server.
// So a click that asks for one is held, and made again once the server has caught up.
async function holdUntilSettled(event) {
  const control = event.target.closest(HANDING_OVER);
  if (!control || !event.isTrusted) return; // a click that is made again is not trusted
  event.stopImmediatePropagation();

  // The control may be drawn anew meanwhile, so it is found again by its label.
  const label = control.textContent;
  const alike = () => [...document.querySelectorAll(HANDING_OVER)].filter((other) => other.textContent === label);
  const place = alike().indexOf(control);
  const page = location.pathname;

  for (const root of boardsAheadOfServer()) root.parentElement.board.tell({});
  document.body.classList.add("settling");
  do {
    await new Promise((resolve) => setTimeout(resolve, SETTLING_CHECK_MS));
  } while (boardsAheadOfServer().length > 0 || !document.querySelector('[data-test-script-state="notRunning"]'));
  document.body.classList.remove("settling");
  if (location.pathname === page) alike()[place]?.click();
}

function boardsAheadOfServer() {
  return document.querySelectorAll(".board[data-unconfirmed]");
}

// Streamlit adds an entry to the history for a new page, and another when the view is put into its address.
// Here only the first after a user's action is added, and the later ones replace it. So Back takes one press.
function addOneEntryPerAction() {
  let hasActed = false;
  for (const type of ["pointerdown", "keydown", "change"]) {
    addEventListener(type, () => (hasActed = true), true);
  }
  addEventListener("popstate", () => (hasActed = false));

  const addEntry = history.pushState.bind(history);
  history.pushState = (...entry) => {
    if (hasActed) addEntry(...entry);
    else history.replaceState(...entry);
    hasActed = false;
  };
}

// Streamlit calls this on every page, in the same window.
function mountPage() {
  if (window.kindofPageMounted) return;
  window.kindofPageMounted = true;
  addEventListener("click", dropRepeatedClick, true);
  addEventListener("click", holdUntilSettled, true);
  addOneEntryPerAction();
  announceStops();
}
