// The handles of setTimeout and setInterval. The fields that start with an underscore are Node's too:
// libraries read them, and a few write them.
const { checkFunction } = require('../errors/checks.js');
const binding = require('./binding');
const { holding } = require('./holding.js');

const { apply, defineProperty } = Reflect;
const longestDelay = 2 ** 31 - 1;
// A private field would fail behind a proxy, and Node's methods accept any receiver.
const stateKey = Symbol('timer');
/**
 * The active timers whose number was asked for.
 * @type {Map<string, Timer>}
 */
const timersById = new Map();
let lastId = 0;
/** @type {Set<string>} */
const warned = new Set();

/** @param {number} delay */
function warnOf(delay) {
  /** @type {(name: string, problem: string) => void} */
  const warn = (name, problem) => {
    if (!warned.has(name)) require('../process/index.js').emitWarning(`${delay} ${problem}.\nTimeout duration was set to 1.`, name);
    if (!(delay > longestDelay)) warned.add(name);
  };
  if (delay > longestDelay) warn('TimeoutOverflowWarning', 'does not fit into a 32-bit signed integer');
  else if (delay < 0) warn('TimeoutNegativeWarning', 'is a negative number');
  else if (Number.isNaN(delay)) warn('TimeoutNaNWarning', 'is not a number');
}

/** @param {number} value in fact anything that converts to a number */
function toDelay(value = 1) {
  const delay = value * 1;
  if (delay >= 1 && delay <= longestDelay) return delay;
  if (delay !== 0) warnOf(delay);
  return 1;
}

/** What is behind a Timeout. */
class Timer {
  /** @param {Timeout} handle */
  constructor(handle) {
    this.handle = handle;
    this.id = 0;
    this.referenced = true;
    this.active = true;
    this.cleared = false;
    this.refreshed = false;
    this.repeats = handle._repeat !== null;
    this.native = binding.setTimer(() => this.fire(), handle._idleTimeout, this.repeats);
    holding.Timeout++;
  }

  /**
   * @param {boolean} active
   * @param {boolean} referenced
   */
  setState(active, referenced) {
    holding.Timeout += Number(active && referenced) - Number(this.active && this.referenced);
    this.active = active;
    this.referenced = referenced;
    this.handle._destroyed = !active;
    if (this.id === 0) return;
    if (active) timersById.set(String(this.id), this);
    else timersById.delete(String(this.id));
  }

  fire() {
    const { handle } = this;
    if (!handle._onTimeout) {
      this.clear();
      return;
    }
    this.refreshed = false;
    try {
      if (handle._timerArgs === undefined) handle._onTimeout();
      else apply(handle._onTimeout, handle, handle._timerArgs);
    } finally {
      if (!this.cleared) this.followFields();
    }
  }

  /** The callback may have turned a timeout into an interval, or the reverse. */
  followFields() {
    const { handle } = this;
    if (handle._repeat && handle._idleTimeout !== -1) {
      if (!this.repeats || handle._repeat !== handle._idleTimeout) this.repeatEvery(toDelay(handle._repeat));
    } else if (this.repeats) {
      this.clear();
    } else if (!this.refreshed) {
      this.setState(false, this.referenced);
    }
  }

  /** @param {number} delay */
  repeatEvery(delay) {
    binding.clearTimer(this.native);
    this.handle._idleTimeout = delay;
    this.repeats = true;
    this.native = binding.setTimer(() => this.fire(), delay, true);
    this.setReferenced(this.referenced);
  }

  clear() {
    this.cleared = true;
    this.handle._onTimeout = null;
    this.handle._idleTimeout = -1;
    binding.clearTimer(this.native);
    this.setState(false, this.referenced);
  }

  refresh() {
    if (this.cleared) return;
    this.refreshed = true;
    binding.refreshTimer(this.native);
    this.setState(true, this.referenced);
  }

  /** @param {boolean} referenced */
  setReferenced(referenced) {
    (referenced ? binding.refTimer : binding.unrefTimer)(this.native);
    this.setState(this.active, referenced);
  }

  number() {
    this.id ||= ++lastId;
    this.setState(this.active, this.referenced);
    return this.id;
  }
}

/** @type {(handle: unknown) => Timer | undefined} */
const timerOf = (handle) => /** @type {{ [stateKey]?: Timer } | undefined} */ (handle)?.[stateKey];

class Timeout {
  /**
   * @param {Function} callback
   * @param {number | undefined} delay
   * @param {unknown[]} args
   * @param {boolean} repeats
   */
  constructor(callback, delay, args, repeats) {
    checkFunction(callback, 'callback');
    this._idleTimeout = toDelay(delay);
    /** @type {Function | null} */
    this._onTimeout = callback;
    this._timerArgs = args.length > 0 ? args : undefined;
    this._repeat = repeats ? this._idleTimeout : null;
    this._destroyed = false;
    defineProperty(this, stateKey, { value: new Timer(this), writable: true });
  }

  refresh() { timerOf(this)?.refresh(); return this; }
  ref() { timerOf(this)?.setReferenced(true); return this; }
  unref() { timerOf(this)?.setReferenced(false); return this; }
  close() { timerOf(this)?.clear(); return this; }
  hasRef() { return timerOf(this)?.referenced; }
  [Symbol.dispose]() { timerOf(this)?.clear(); }
  [Symbol.toPrimitive]() { return timerOf(this)?.number(); }
}

/** @param {unknown} timer a handle or its number */
function clearTimer(timer) {
  (typeof timer === 'number' || typeof timer === 'string' ? timersById.get(String(timer)) : timerOf(timer))?.clear();
}

module.exports = { Timeout, clearTimer };
