// Node's timer functions and their handles. The fields that start with an
// underscore are Node's too: libraries read them, and a few write them.
const { checkType } = load('errors');
const { process } = load('process');
const { apply } = Reflect;

const longestDelay = 2 ** 31 - 1;
if (!Symbol.dispose) Object.defineProperty(Symbol, 'dispose', { value: Symbol.for('nodejs.dispose') });

const timersById = new Map(); // only those whose number was asked for
const holding = { Timeout: 0, Immediate: 0 }; // how many keep the loop alive
const warnedOnce = new Set();
let lastId = 0;
let clearTimer, clearImmediate;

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

class Timeout {
  #handle;
  #id = 0;
  #repeats;
  #referenced = true;
  #cleared = false;
  #refreshed = false;
  #active = false;

  constructor(callback, delay, args, repeats) {
    checkType(callback, 'callback', 'function');
    this._idleTimeout = toDelay(delay);
    this._onTimeout = callback;
    this._timerArgs = args.length > 0 ? args : undefined;
    this._repeat = repeats ? this._idleTimeout : null;
    this.#start(repeats);
  }

  #start(repeats) {
    this.#repeats = repeats;
    this.#handle = binding.setTimer(() => this.#fire(), this._idleTimeout, repeats);
    if (!this.#referenced) binding.unrefTimer(this.#handle);
    this.#setState(true, this.#referenced);
  }

  #setState(active, referenced) {
    holding.Timeout += (active && referenced) - (this.#active && this.#referenced);
    this.#active = active;
    this.#referenced = referenced;
    this._destroyed = !active;
    if (this.#id === 0) return;
    if (active) timersById.set(String(this.#id), this);
    else timersById.delete(String(this.#id));
  }

  #fire() {
    if (!this._onTimeout) {
      this.#clear();
      return;
    }
    this.#refreshed = false;
    try {
      apply(this._onTimeout, this, this._timerArgs ?? []);
    } finally {
      this.#afterCallback();
    }
  }

  #afterCallback() {
    if (this.#cleared) return;
    if (this._repeat && this._idleTimeout !== -1) {
      if (this.#repeats && this._repeat === this._idleTimeout) return;
      binding.clearTimer(this.#handle);
      this._idleTimeout = toDelay(this._repeat);
      this.#start(true);
    } else if (this.#repeats) {
      this.#clear();
    } else if (!this.#refreshed) {
      this.#setState(false, this.#referenced);
    }
  }

  #clear() {
    this.#cleared = true;
    this._onTimeout = null;
    this._idleTimeout = -1;
    binding.clearTimer(this.#handle);
    this.#setState(false, this.#referenced);
  }

  refresh() {
    if (this.#cleared) return this;
    this.#refreshed = true;
    binding.refreshTimer(this.#handle);
    this.#setState(true, this.#referenced);
    return this;
  }

  ref() {
    binding.refTimer(this.#handle);
    this.#setState(this.#active, true);
    return this;
  }

  unref() {
    binding.unrefTimer(this.#handle);
    this.#setState(this.#active, false);
    return this;
  }

  hasRef() { return this.#referenced; }

  close() {
    this.#clear();
    return this;
  }

  [Symbol.dispose]() { this.#clear(); }

  [Symbol.toPrimitive]() {
    if (this.#id === 0) {
      this.#id = ++lastId;
      this.#setState(this.#active, this.#referenced);
    }
    return this.#id;
  }

  static {
    clearTimer = (timer) => {
      if (typeof timer === 'number' || typeof timer === 'string') timer = timersById.get(String(timer));
      if (typeof timer === 'object' && timer !== null && #handle in timer) timer.#clear();
    };
  }
}

class Immediate {
  #handle;
  #waiting = true;
  #referenced = false;

  constructor(callback, args) {
    checkType(callback, 'callback', 'function');
    this._onImmediate = callback;
    this._argv = args.length > 0 ? args : undefined;
    this._destroyed = false;
    this.#handle = binding.setImmediate(() => this.#run());
    this.#setReferenced(true);
  }

  #setReferenced(referenced) {
    holding.Immediate += referenced - this.#referenced;
    this.#referenced = referenced;
  }

  #leaveQueue() {
    this.#waiting = false;
    this._destroyed = true;
    this.#setReferenced(false);
  }

  #run() {
    this.#leaveQueue();
    try {
      apply(this._onImmediate, this, this._argv ?? []);
    } finally {
      this._onImmediate = null;
    }
  }

  ref() {
    binding.refImmediate(this.#handle);
    this.#setReferenced(this.#waiting);
    return this;
  }

  unref() {
    binding.unrefImmediate(this.#handle);
    this.#setReferenced(false);
    return this;
  }

  hasRef() { return this.#referenced; }

  [Symbol.dispose]() { clearImmediate(this); }

  static {
    clearImmediate = (immediate) => {
      if (typeof immediate !== 'object' || immediate === null || !(#handle in immediate) || !immediate.#waiting) return;
      binding.clearImmediate(immediate.#handle);
      immediate.#leaveQueue();
      immediate._onImmediate = null;
    };
  }
}

process.getActiveResourcesInfo = () => Object.entries(holding).flatMap(([kind, count]) => Array(count).fill(kind));

const timers = {
  setTimeout: (callback, delay, ...args) => new Timeout(callback, delay, args, false),
  setInterval: (callback, delay, ...args) => new Timeout(callback, delay, args, true),
  setImmediate: (callback, ...args) => new Immediate(callback, args),
  clearTimeout: (timer) => clearTimer(timer),
  clearInterval: (timer) => clearTimer(timer),
  clearImmediate,
};

// A reaction is the only way into goja's job queue. With no constructor to look
// up, a script that replaces Promise cannot reach this one.
const fulfilled = Object.defineProperty(Promise.resolve(), 'constructor', { value: undefined });
const enqueue = Promise.prototype.then.bind(fulfilled);

function queueMicrotask(callback) {
  checkType(callback, 'callback', 'function');
  enqueue(() => { binding.runMicrotask(callback); });
}

return { timers, queueMicrotask };
