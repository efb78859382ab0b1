// Streamlit can lose a draw's messages, and the server never learns of it. So each poll's answer names the draw that
// the server takes to be on show. If that is another one, or if the answers stop, the page asks to be drawn again.

const SILENT_SECONDS = 10;

// Both uses of the component share this module.
let shown; // the latest draw that has arrived
let missed; // the latest draw that is known to be lost
let isBehind = false; // whether the latest poll named another draw than `shown`
let silence = 0; // seconds since a poll confirmed `shown`; counted, as a hidden or sleeping tab does not poll either
let patience = SILENT_SECONDS;

function hearPoll(draw) {
  isBehind = draw !== shown?.draw;
  if (!isBehind) {
    silence = 0;
    patience = SILENT_SECONDS;
  } else if (shown && draw !== missed) {
    missed = draw;
    shown.drawAgain();
  }
}

function countSilence() {
  if (!shown?.element.isConnected) return;
  const isIdle = document.querySelector('[data-test-script-state="notRunning"]');
  // This clock may keep step with the polls, and so always find one running.
  if (!isIdle && !isBehind) return;
  silence += 1;
  if (silence < patience) return;
  silence = 0;
  patience *= 2; // asking again cancels a draw, so a server that is only slow gets ever more time
  shown.drawAgain();
}

setInterval(countSilence, 1000);

function mountWatchdog({ data, parentElement, setTriggerValue }) {
  if (data.polledAt) {
    hearPoll(data.draw);
    return;
  }
  if (data.draw !== shown?.draw) silence = 0; // Streamlit may call this again without a new draw
  shown = { draw: data.draw, element: parentElement, drawAgain: () => setTriggerValue("message", {}) };
}
