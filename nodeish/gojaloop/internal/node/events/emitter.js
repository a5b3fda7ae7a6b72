// EventEmitter itself, which process inherits from and so every script loads.
const { checkFunction, checkNumber } = require('../errors/checks.js');

/** @typedef {string | symbol} EventName */
/** @typedef {Function & { listener?: Function }} Listener */
/** @typedef {Listener[] & { warned?: boolean }} ListenerList */

const { apply } = Reflect;
const errorMonitor = Symbol('events.errorMonitor');
const captures = Symbol('kCapture');
const defaults = { maxListeners: 10 };
const rare = () => require('./rare.js');

/**
 * A function and not a class, because packages inherit with EventEmitter.call(this). They also read
 * _events, which holds a lone listener bare and several in an array.
 * @constructor
 * @param {{ captureRejections?: boolean }} [options]
 */
function EventEmitter(options) {
  /** @type {Record<EventName, Listener | ListenerList | undefined> | undefined} */
  this._events = Object.hasOwn(this, '_events') && this._events !== undefined ? this._events : Object.create(null);
  /** @type {number} */
  this._eventsCount = Object.hasOwn(this, '_eventsCount') ? this._eventsCount : 0;
  /** @type {number | undefined} */
  this._maxListeners = this._maxListeners || undefined;
  if (options?.captureRejections) rare().captureRejections(this, options.captureRejections);
}

Object.assign(EventEmitter.prototype, { _events: undefined, _eventsCount: 0, _maxListeners: undefined });
Object.defineProperty(EventEmitter.prototype, captures, { value: false, writable: true });

/** @param {Listener} listener */
const unwrap = (listener) => listener.listener ?? listener;

/** @param {EventEmitter} emitter */
function forgetAll(emitter) {
  emitter._eventsCount = 0;
  return /** @type {NonNullable<EventEmitter['_events']>} */ (emitter._events = Object.create(null));
}

/**
 * @param {EventEmitter} emitter
 * @param {EventName} name
 * @returns {readonly Listener[]}
 */
function listOf(emitter, name) {
  const found = emitter._events?.[name];
  if (found === undefined) return [];
  return typeof found === 'function' ? [found] : found;
}

/**
 * @param {EventEmitter} emitter
 * @param {EventName} name
 * @param {Listener} listener
 * @param {boolean} first
 */
function add(emitter, name, listener, first) {
  checkFunction(listener, 'listener');
  if (emitter._events?.newListener !== undefined) emitter.emit('newListener', name, unwrap(listener));
  const table = emitter._events ?? forgetAll(emitter);
  const found = table[name];
  if (found === undefined) {
    table[name] = listener;
    emitter._eventsCount++;
    return;
  }
  /** @type {ListenerList} */
  const list = table[name] = typeof found === 'function' ? [found] : found;
  if (first) list.unshift(listener);
  else list.push(listener);
  const most = emitter._maxListeners ?? defaults.maxListeners;
  if (most > 0 && list.length > most && !list.warned) {
    list.warned = true;
    rare().warnOfLeak(emitter, name, list.length, most);
  }
}

/**
 * @param {EventEmitter} emitter
 * @param {EventName} name
 * @param {Function} listener
 */
function onlyOnce(emitter, name, listener) {
  checkFunction(listener, 'listener');
  let called = false;
  /** @param {unknown[]} args */
  const onceWrapper = (...args) => {
    if (called) return undefined;
    emitter.removeListener(name, onceWrapper);
    called = true;
    return apply(listener, emitter, args);
  };
  onceWrapper.listener = listener;
  return onceWrapper;
}

/**
 * @param {EventName} name
 * @param {unknown[]} args
 * @returns {boolean}
 */
EventEmitter.prototype.emit = function emit(name, ...args) {
  if (name === 'error') {
    if (this._events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
    if (this._events?.error === undefined) throw rare().unhandled(args[0]);
  }
  const found = this._events?.[name];
  if (found === undefined) return false;
  if (typeof found === 'function') {
    const result = apply(found, this, args);
    if (result !== undefined && Reflect.get(this, captures)) rare().follow(this, result, name, args);
    return true;
  }
  const list = found.slice(); // a listener may change the list
  for (let i = 0; i < list.length; i++) {
    const result = apply(list[i], this, args);
    if (result !== undefined && Reflect.get(this, captures)) rare().follow(this, result, name, args);
  }
  return true;
};

const { emit: plainEmit } = EventEmitter.prototype;

/**
 * Whether a script could tell that an event is emitted, by a listener or by an emit of its own. It is worth asking
 * before an event that is frequent and seldom heard, since each call of emit makes an array.
 * @param {EventEmitter} emitter
 * @param {EventName} name other than 'error'
 */
const isHeard = (emitter, name) => emitter.emit !== plainEmit || emitter._events?.[name] !== undefined;

/**
 * @param {EventName} name
 * @param {Function} listener
 */
EventEmitter.prototype.addListener = function addListener(name, listener) {
  add(this, name, listener, false);
  return this;
};
EventEmitter.prototype.on = EventEmitter.prototype.addListener;

/**
 * @param {EventName} name
 * @param {Function} listener
 */
EventEmitter.prototype.prependListener = function prependListener(name, listener) {
  add(this, name, listener, true);
  return this;
};

/**
 * @param {EventName} name
 * @param {Function} listener
 */
EventEmitter.prototype.once = function once(name, listener) {
  this.on(name, onlyOnce(this, name, listener));
  return this;
};

/**
 * @param {EventName} name
 * @param {Function} listener
 */
EventEmitter.prototype.prependOnceListener = function prependOnceListener(name, listener) {
  this.prependListener(name, onlyOnce(this, name, listener));
  return this;
};

/**
 * @param {EventName} name
 * @param {Function} listener
 */
EventEmitter.prototype.removeListener = function removeListener(name, listener) {
  checkFunction(listener, 'listener');
  const table = this._events;
  const found = table?.[name];
  if (table === undefined || found === undefined) return this;
  const list = typeof found === 'function' ? [found] : found;
  let index = list.length - 1;
  while (index >= 0 && list[index] !== listener && list[index].listener !== listener) index--;
  if (index < 0) return this;
  const [removed] = list.splice(index, 1);
  if (list.length === 1) {
    table[name] = list[0];
  } else if (list.length === 0) {
    delete table[name];
    this._eventsCount--;
  }
  if (table.removeListener !== undefined) this.emit('removeListener', name, unwrap(removed));
  return this;
};
EventEmitter.prototype.off = EventEmitter.prototype.removeListener;

/** @param {[EventName] | []} given */
EventEmitter.prototype.removeAllListeners = function removeAllListeners(...given) {
  const table = this._events;
  if (table === undefined) return this;
  if (given.length === 0) {
    if (table.removeListener !== undefined) {
      for (const name of Reflect.ownKeys(table)) if (name !== 'removeListener') this.removeAllListeners(name);
      this.removeAllListeners('removeListener');
    }
    forgetAll(this);
  } else if (table.removeListener !== undefined) {
    for (const listener of listOf(this, given[0]).slice().reverse()) this.removeListener(given[0], listener);
  } else if (table[given[0]] !== undefined) {
    delete table[given[0]];
    this._eventsCount--;
  }
  return this;
};

/** @param {EventName} name */
EventEmitter.prototype.listeners = function listeners(name) {
  return listOf(this, name).map(unwrap);
};

/** @param {EventName} name */
EventEmitter.prototype.rawListeners = function rawListeners(name) {
  return listOf(this, name).slice();
};

/**
 * @param {EventName} name
 * @param {Function | null} [listener]
 */
EventEmitter.prototype.listenerCount = function listenerCount(name, listener) {
  const list = listOf(this, name);
  return listener ? list.filter((each) => each === listener || each.listener === listener).length : list.length;
};

/** @returns {EventName[]} */
EventEmitter.prototype.eventNames = function eventNames() {
  return this._eventsCount > 0 && this._events !== undefined ? Reflect.ownKeys(this._events) : [];
};

/** @returns {number} */
EventEmitter.prototype.getMaxListeners = function getMaxListeners() {
  return this._maxListeners ?? defaults.maxListeners;
};

/** @param {number} most */
EventEmitter.prototype.setMaxListeners = function setMaxListeners(most) {
  checkNumber(most, 'setMaxListeners', 0);
  this._maxListeners = most;
  return this;
};

module.exports = { EventEmitter, captures, defaults, errorMonitor, isHeard };
