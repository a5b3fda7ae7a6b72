// The handles of setImmediate. The fields that start with an underscore are Node's too.
const { checkFunction } = require('../errors/checks.js');
const binding = require('./binding');
const { holding } = require('./holding.js');

const { apply, defineProperty } = Reflect;
// A private field would fail behind a proxy, and Node's methods accept any receiver.
const stateKey = Symbol('immediate');

/** What is behind an Immediate. */
class Entry {
  /** @param {Immediate} handle */
  constructor(handle) {
    this.handle = handle;
    this.waiting = true;
    this.referenced = true;
    this.native = binding.setImmediate(() => this.run());
    holding.Immediate++;
  }

  /** @param {boolean} referenced */
  setReferenced(referenced) {
    if (!this.waiting || referenced === this.referenced) return;
    (referenced ? binding.refImmediate : binding.unrefImmediate)(this.native);
    holding.Immediate += referenced ? 1 : -1;
    this.referenced = referenced;
  }

  leaveQueue() {
    if (this.referenced) holding.Immediate--;
    this.waiting = this.referenced = false;
    this.handle._destroyed = true;
  }

  run() {
    const { handle } = this;
    this.leaveQueue();
    try {
      if (handle._argv === undefined) handle._onImmediate?.();
      else if (handle._onImmediate !== null) apply(handle._onImmediate, handle, handle._argv);
    } finally {
      handle._onImmediate = null;
    }
  }

  clear() {
    if (!this.waiting) return;
    binding.clearImmediate(this.native);
    this.leaveQueue();
    this.handle._onImmediate = null;
  }
}

/** @type {(handle: unknown) => Entry | undefined} */
const entryOf = (handle) => /** @type {{ [stateKey]?: Entry } | undefined} */ (handle)?.[stateKey];

class Immediate {
  /**
   * @param {Function} callback
   * @param {unknown[]} args
   */
  constructor(callback, args) {
    checkFunction(callback, 'callback');
    /** @type {Function | null} */
    this._onImmediate = callback;
    this._argv = args.length > 0 ? args : undefined;
    this._destroyed = false;
    defineProperty(this, stateKey, { value: new Entry(this), writable: true });
  }

  ref() { entryOf(this)?.setReferenced(true); return this; }
  unref() { entryOf(this)?.setReferenced(false); return this; }
  hasRef() { return entryOf(this)?.referenced ?? false; }
  [Symbol.dispose]() { entryOf(this)?.clear(); }
}

/** @param {unknown} immediate */
function clearImmediate(immediate) {
  entryOf(immediate)?.clear();
}

module.exports = { Immediate, clearImmediate };
