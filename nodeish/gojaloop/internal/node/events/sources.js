// The functions of module events that take an EventEmitter and an EventTarget alike.
const { checkFunction, checkNumber, checkSignal } = require('../errors/checks.js');
const { invalidType } = require('../errors/index.js');
const { defaults } = require('./emitter.js');
const { stateOf, unstoppable } = require('./target.js');

/** @typedef {InstanceType<typeof import('./emitter.js').EventEmitter>} Emitter */
/** @typedef {import('./target.js').EventTarget} Target */

/**
 * @param {unknown} source
 * @param {string} method
 * @returns {source is Emitter}
 */
const emits = (source, method) => typeof Object(source)[method] === 'function';

/**
 * @param {unknown} source
 * @param {string} [name]
 */
function targetState(source, name = 'emitter') {
  const state = stateOf(source);
  if (state === undefined) throw invalidType(name, ['EventEmitter', 'EventTarget'], source);
  return state;
}

/**
 * @param {unknown} source
 * @param {string | symbol} name
 */
function getEventListeners(source, name) {
  return emits(source, 'listeners') ? source.listeners(name) : [...targetState(source).listeners.get(name) ?? []].map(({ callback }) => callback);
}

/**
 * @param {unknown} source
 * @param {string | symbol} name
 */
const listenerCount = (source, name) => (emits(source, 'listenerCount') ? source.listenerCount(name) : getEventListeners(source, name).length);

/** @param {unknown} source */
const getMaxListeners = (source) => (emits(source, 'getMaxListeners') ? source.getMaxListeners() : targetState(source).maxListeners);

/**
 * @param {number} [most]
 * @param {unknown[]} sources
 */
function setMaxListeners(most = defaults.maxListeners, ...sources) {
  checkNumber(most, 'setMaxListeners', 0);
  if (sources.length === 0) defaults.maxListeners = most;
  for (const source of sources) {
    if (emits(source, 'setMaxListeners')) source.setMaxListeners(most);
    else Object.assign(targetState(source, 'eventTargets'), { maxListeners: most, warned: false });
  }
}

/**
 * Calls listener when signal aborts, even if another listener stops the event.
 * @param {import('./abort.js').AbortSignal} signal
 * @param {() => void} listener
 */
function addAbortListener(signal, listener) {
  if (signal === undefined) throw invalidType('signal', 'AbortSignal', signal);
  checkSignal(signal, 'signal');
  checkFunction(listener, 'listener');
  if (signal.aborted) require('../timers/microtask.js').queueMicrotask(() => listener());
  else signal.addEventListener('abort', listener, { once: true, [unstoppable]: true });
  return { [Symbol.dispose]() { signal.removeEventListener('abort', listener); } };
}

/**
 * Listens for name on either kind of source, and returns the function that stops that.
 * @param {unknown} source
 * @param {string | symbol} name
 * @param {(...args: never[]) => void} listener
 * @returns {() => void}
 */
function listen(source, name, listener) {
  if (emits(source, 'on')) {
    source.on(name, listener);
    return () => { source.removeListener(name, listener); };
  }
  if (typeof Object(source).addEventListener !== 'function') throw invalidType('emitter', 'EventEmitter', source);
  const target = /** @type {Target} */ (source);
  target.addEventListener(String(name), listener);
  return () => target.removeEventListener(String(name), listener);
}

module.exports = { addAbortListener, emits, getEventListeners, getMaxListeners, listen, listenerCount, setMaxListeners };
