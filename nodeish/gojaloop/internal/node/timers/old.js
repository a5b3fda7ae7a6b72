// Node's timer functions and their handles. The fields that start with an
// underscore are Node's too: libraries read them, and a few write them.
const { checkType } = require('../errors/old.js');
const { process } = require('../process/old.js');
const native = require('./binding');
const { apply, defineProperty } = Reflect;

const longestDelay = 2 ** 31 - 1;
if (!Symbol.dispose) Object.defineProperty(Symbol, 'dispose', { value: Symbol.for('nodejs.dispose') });

const timersById = new Map(); // only those whose number was asked for
const holding = { Timeout: 0, Immediate: 0 }; // how many keep the loop alive
const warnedOnce = new Set();
let lastId = 0;

function describeBadDelay(delay) {
  if (delay > longestDelay) return ['TimeoutOverflowWarning', 'does not fit into a 32-bit signed integer'];
  if (delay < 0) return ['TimeoutNegativeWarning', 'is a negative number'];
  return Number.isNaN(delay) ? ['TimeoutNaNWarning', 'is not a number'] : [];
}

function toDelay(value = 1) {
  const delay = value * 1;
  if (delay >= 1 && delay <= longestDelay) return delay;
  const [name, problem] = describeBadDelay(delay);
  if (name && !warnedOnce.has(name)) process.emitWarning(`${delay} ${problem}.\nTimeout duration was set to 1.`, name);
  if (!(delay > longestDelay)) warnedOnce.add(name);
  return 1;
}

// A handle reaches its state by a symbol. Private fields would fail behind a proxy,
// and Node's methods accept any receiver.
const timerOf = Symbol('timer');
const immediateOf = Symbol('immediate');

class TimerState {
  id = 0;
  referenced = true;
  cleared = false;
  refreshed = false;
  active = false;

  constructor(handle, repeats) {
    this.handle = handle;
    this.start(repeats);
  }

  start(repeats) {
    this.repeats = repeats;
    this.native = native.setTimer(() => this.fire(), this.handle._idleTimeout, repeats);
    if (!this.referenced) native.unrefTimer(this.native);
    this.set(true, this.referenced);
  }

  set(active, referenced) {
    holding.Timeout += (active && referenced) - (this.active && this.referenced);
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
      apply(handle._onTimeout, handle, handle._timerArgs ?? []);
    } finally {
      this.afterCallback();
    }
  }

  afterCallback() {
    if (this.cleared) return;
    const { handle } = this;
    if (handle._repeat && handle._idleTimeout !== -1) {
      if (this.repeats && handle._repeat === handle._idleTimeout) return;
      native.clearTimer(this.native);
      handle._idleTimeout = toDelay(handle._repeat);
      this.start(true);
    } else if (this.repeats) {
      this.clear();
    } else if (!this.refreshed) {
      this.set(false, this.referenced);
    }
  }

  clear() {
    this.cleared = true;
    this.handle._onTimeout = null;
    this.handle._idleTimeout = -1;
    native.clearTimer(this.native);
    this.set(false, this.referenced);
  }

  refresh() {
    if (this.cleared) return;
    this.refreshed = true;
    native.refreshTimer(this.native);
    this.set(true, this.referenced);
  }

  setReferenced(referenced) {
    (referenced ? native.refTimer : native.unrefTimer)(this.native);
    this.set(this.active, referenced);
  }

  number() {
    if (this.id === 0) {
      this.id = ++lastId;
      this.set(this.active, this.referenced);
    }
    return this.id;
  }
}

class Timeout {
  constructor(callback, delay, args, repeats) {
    checkType(callback, 'callback', 'function');
    this._idleTimeout = toDelay(delay);
    this._onTimeout = callback;
    this._timerArgs = args.length > 0 ? args : undefined;
    this._repeat = repeats ? this._idleTimeout : null;
    defineProperty(this, timerOf, { value: new TimerState(this, repeats), writable: true });
  }

  refresh() { this[timerOf]?.refresh(); return this; }
  ref() { this[timerOf]?.setReferenced(true); return this; }
  unref() { this[timerOf]?.setReferenced(false); return this; }
  close() { this[timerOf]?.clear(); return this; }
  hasRef() { return this[timerOf]?.referenced; }
  [Symbol.dispose]() { this[timerOf]?.clear(); }
  [Symbol.toPrimitive]() { return this[timerOf]?.number(); }
}

function clearTimer(timer) {
  (typeof timer === 'number' || typeof timer === 'string' ? timersById.get(String(timer)) : timer?.[timerOf])?.clear();
}

class ImmediateState {
  waiting = true;
  referenced = true;

  constructor(handle) {
    this.handle = handle;
    this.native = native.setImmediate(() => this.run());
    holding.Immediate++;
  }

  count(referenced) {
    holding.Immediate += referenced - this.referenced;
    this.referenced = referenced;
  }

  setReferenced(referenced) {
    (referenced ? native.refImmediate : native.unrefImmediate)(this.native);
    this.count(referenced && this.waiting);
  }

  leaveQueue() {
    this.waiting = false;
    this.handle._destroyed = true;
    this.count(false);
  }

  run() {
    const { handle } = this;
    this.leaveQueue();
    try {
      apply(handle._onImmediate, handle, handle._argv ?? []);
    } finally {
      handle._onImmediate = null;
    }
  }

  clear() {
    if (!this.waiting) return;
    native.clearImmediate(this.native);
    this.leaveQueue();
    this.handle._onImmediate = null;
  }
}

class Immediate {
  constructor(callback, args) {
    checkType(callback, 'callback', 'function');
    this._onImmediate = callback;
    this._argv = args.length > 0 ? args : undefined;
    this._destroyed = false;
    defineProperty(this, immediateOf, { value: new ImmediateState(this), writable: true });
  }

  ref() { this[immediateOf]?.setReferenced(true); return this; }
  unref() { this[immediateOf]?.setReferenced(false); return this; }
  hasRef() { return this[immediateOf]?.referenced ?? false; }
  [Symbol.dispose]() { this[immediateOf]?.clear(); }
}

process.getActiveResourcesInfo = () => Object.entries(holding).flatMap(([kind, count]) => Array(count).fill(kind));

const timers = {
  setTimeout: (callback, delay, ...args) => new Timeout(callback, delay, args, false),
  setInterval: (callback, delay, ...args) => new Timeout(callback, delay, args, true),
  setImmediate: (callback, ...args) => new Immediate(callback, args),
  clearTimeout: (timer) => clearTimer(timer),
  clearInterval: (timer) => clearTimer(timer),
  clearImmediate(immediate) { immediate?.[immediateOf]?.clear(); },
};

// A reaction is the only way into goja's job queue. With no constructor to look
// up, a script that replaces Promise cannot reach this one.
const fulfilled = Object.defineProperty(Promise.resolve(), 'constructor', { value: undefined });
const enqueue = Promise.prototype.then.bind(fulfilled);

function queueMicrotask(callback) {
  checkType(callback, 'callback', 'function');
  enqueue(() => { native.runMicrotask(callback); });
}

module.exports = { timers, queueMicrotask };
