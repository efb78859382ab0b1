// The actions on a taxonomy that the server has yet to confirm. app/state/reviewer.py says what one may hold.

const PATIENCE_MS = 1000; // how long the server may take before the page says that a verdict is not saved

class Outbox {
  constructor(board) {
    this.board = board;
    this.id = Math.random().toString(36); // a reloaded page numbers its actions from 1 again, under a new id
    this.actions = []; // oldest first
    this.count = 0;
  }

  send(action, message = {}) {
    this.count += 1;
    this.actions.push({ ...action, number: this.count, seen: this.revision });
    this.board.tell(message);
  }

  // What each of the board's messages carries.
  contents() {
    return { board: this.id, actions: this.actions };
  }

  // Drops the actions that the data from Python confirm.
  receive(data) {
    this.revision = data.revision;
    const latestNumber = data.confirmed?.[this.id];
    const confirmed = this.actions.filter((action) => action.number <= latestNumber);
    if (!confirmed.length) return;
    this.actions = this.actions.slice(confirmed.length);
    // A refused action changes no digest, yet what it hid must come back.
    for (const handle of this.board.drawn) handle.digest = null;
  }
}
