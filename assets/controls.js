// Guards on clicks and keys, for the panels in which an analyst decides quickly.

const DOUBLE_CLICK_MS = 350;
const DOUBLE_CLICK_PIXELS = 8;

// A click changes what lies under the pointer, so the second half of a double click would act on something unseen.
function guardClicks(board, node) {
  const ignoreSecondClick = (event) => {
    if (!event.detail || !event.target.closest("button, [role=option]")) return; // a key's click has no detail
    const last = board.lastClick;
    board.lastClick = event;
    const isSoon = last && event.timeStamp - last.timeStamp < DOUBLE_CLICK_MS;
    const isRepeat = isSoon && Math.hypot(event.x - last.x, event.y - last.y) < DOUBLE_CLICK_PIXELS;
    if (event.detail === 1 && !isRepeat) return;
    event.preventDefault();
    event.stopPropagation();
  };
  node.addEventListener("click", ignoreSecondClick, true);
  node.addEventListener("pointerdown", () => board.hold()); // rows and options take clicks too, as buttons do
}

// Whether a key may be taken as a shortcut: it is not meant for a text box, a menu or the browser.
function isFreeKey(event) {
  const inTextBox = event.target.closest("input:not([type=checkbox], [type=radio]), textarea");
  const popoverIsOpen = document.querySelector("[data-testid=stPopoverBody]")?.checkVisibility();
  return !(inTextBox || popoverIsOpen || event.ctrlKey || event.metaKey || event.altKey);
}

// A button that shows its key. Without `onclick`, it is disabled.
function keyButton(key, label, onclick) {
  const properties = { onclick, disabled: !onclick, "data-focus": `key ${key}` };
  return el("button.chip", properties, el("kbd", {}, key.toUpperCase()), label);
}
