// The notes between the primary and one worker, which share the channel with the script's messages.

/** @typedef {import('./types').Note} Note */
/** @typedef {import('./types').Closable} Closable */
/** @typedef {(note: Note, handle?: Closable) => void} Listener */

const cmd = 'NODE_CLUSTER';

class Link {
  /** @type {Map<number | undefined, Listener>} */
  #questions = new Map();
  #asked = 0;
  #process;

  /**
   * @param {import('./types').Process} process
   * @param {Listener} listener gets the notes that are not answers
   */
  constructor(process, listener) {
    this.#process = process;
    process.on('internalMessage', /** @type {Listener} */ (note, handle) => {
      if (note.cmd !== cmd) return;
      if (note.ack === undefined) listener(note, handle);
      else this.#answered(note, handle);
    });
    process.once('disconnect', () => {
      for (const ack of [...this.#questions.keys()]) this.#answered({ ack, act: 'gone' });
    });
  }

  /** @type {Listener} */
  #answered(note, handle) {
    const listener = this.#questions.get(note.ack);
    this.#questions.delete(note.ack);
    if (listener) listener(note, handle);
    else handle?.close();
  }

  /**
   * A peer that has gone is no error here: the disconnect event tells of that.
   * @param {Note} note
   * @param {Closable} [handle]
   * @param {(error: Error) => void} [failed]
   */
  tell(note, handle, failed) {
    this.#process.send?.({ cmd, ...note }, handle, (/** @type {Error | null} */ error) => error && failed?.(error));
  }

  /**
   * The listener is called once: with the answer, or else with the act 'gone'.
   * @param {Note} note
   * @param {Closable | undefined} handle
   * @param {Listener} listener
   */
  ask(note, handle, listener) {
    const seq = ++this.#asked;
    this.#questions.set(seq, listener);
    this.tell({ ...note, seq }, handle, (error) => this.#answered({ ack: seq, act: 'gone', error }));
  }
}

module.exports = { Link };
