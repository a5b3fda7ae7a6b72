// EventEmitter, of which process is one.
const { checkType, codedError } = require('../errors/old.js');
const { inspect } = require('../util/inspect.js');
const { apply } = Reflect;

const table = Symbol('listeners');
const limit = Symbol('maxListeners');

// A function, not a class, because older code inherits with EventEmitter.call(this).
function EventEmitter() {}

// Each event's list is replaced and never changed, so emit needs no copy.
function tableOf(emitter) {
  if (!Object.hasOwn(emitter, table)) Object.defineProperty(emitter, table, { value: new Map() });
  return emitter[table];
}

const listOf = (emitter, event) => tableOf(emitter).get(event) ?? [];
const original = (listener) => listener.listener ?? listener;

function add(emitter, event, listener, first) {
  checkType(listener, 'listener', 'function');
  if (tableOf(emitter).has('newListener')) emitter.emit('newListener', event, original(listener));
  const list = listOf(emitter, event);
  tableOf(emitter).set(event, first ? [listener].concat(list) : list.concat([listener]));
  return emitter;
}

function onlyOnce(emitter, event, listener) {
  checkType(listener, 'listener', 'function');
  let called = false;
  function wrapper(...args) {
    if (called) return undefined;
    called = true;
    emitter.removeListener(event, wrapper);
    return apply(listener, emitter, args);
  }
  wrapper.listener = listener;
  return wrapper;
}

Object.assign(EventEmitter.prototype, {
  on(event, listener) { return add(this, event, listener, false); },
  prependListener(event, listener) { return add(this, event, listener, true); },
  once(event, listener) { return this.on(event, onlyOnce(this, event, listener)); },
  prependOnceListener(event, listener) { return this.prependListener(event, onlyOnce(this, event, listener)); },

  removeListener(event, listener) {
    checkType(listener, 'listener', 'function');
    const list = listOf(this, event);
    const index = list.findLastIndex((each) => each === listener || each.listener === listener);
    if (index < 0) return this;
    if (list.length === 1) tableOf(this).delete(event);
    else tableOf(this).set(event, list.filter((_, i) => i !== index));
    if (tableOf(this).has('removeListener')) this.emit('removeListener', event, original(listener));
    return this;
  },

  removeAllListeners(...given) {
    const events = given.length > 0 ? [given[0]] : [...this.eventNames().filter((e) => e !== 'removeListener'), 'removeListener'];
    for (const event of events) {
      if (!tableOf(this).has('removeListener')) tableOf(this).delete(event);
      for (const listener of this.rawListeners(event).reverse()) this.removeListener(event, listener);
    }
    return this;
  },

  emit(event, ...args) {
    const list = listOf(this, event);
    if (list.length === 0 && event === 'error') {
      if (args[0] instanceof Error) throw args[0];
      throw Object.assign(codedError(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${inspect(args[0])})`), { context: args[0] });
    }
    for (let i = 0; i < list.length; i++) apply(list[i], this, args);
    return list.length > 0;
  },

  listeners(event) { return listOf(this, event).map(original); },
  rawListeners(event) { return listOf(this, event).slice(); },
  listenerCount(event, listener) {
    const list = listOf(this, event);
    return (listener ? list.filter((each) => original(each) === listener) : list).length;
  },
  eventNames() { return [...tableOf(this).keys()]; },
  getMaxListeners() { return this[limit] ?? EventEmitter.defaultMaxListeners; },
  setMaxListeners(value) { return Object.defineProperty(this, limit, { value, configurable: true }); },
});
EventEmitter.prototype.addListener = EventEmitter.prototype.on;
EventEmitter.prototype.off = EventEmitter.prototype.removeListener;

function once(emitter, event) {
  return new Promise((resolve, reject) => {
    const fail = (error) => {
      emitter.removeListener(event, succeed);
      reject(error);
    };
    const succeed = (...args) => {
      emitter.removeListener('error', fail);
      resolve(args);
    };
    emitter.once(event, succeed);
    if (event !== 'error') emitter.once('error', fail);
  });
}

module.exports = Object.assign(EventEmitter, { EventEmitter, once, defaultMaxListeners: 10 });
