// EventTarget.
const { checkSignal } = require('../errors/checks.js');
const { codedError, invalidThis, invalidType, missingArguments } = require('../errors/index.js');
const { defaults } = require('./emitter.js');
const { asInterface, inspectsAs } = require('./webidl.js');

/** The option of a listener that stopImmediatePropagation does not skip. */
const unstoppable = Symbol('unstoppable');
// A property and not a private field, so that a target works behind a proxy.
const stateKey = Symbol('kEvents');

/** @typedef {Function | { handleEvent?: Function }} Callback */
/** @typedef {{ capture?: boolean, once?: boolean, passive?: boolean, signal?: import('./abort.js').AbortSignal, [unstoppable]?: boolean }} ListenerOptions */
/** @typedef {{ callback: Callback, capture: boolean, once: boolean, passive: boolean, unstoppable: boolean, detach?: () => void }} Registration */
/** @typedef {{ listeners: Map<string | symbol, Set<Registration>>, maxListeners: number, warned: boolean }} TargetState */

const process = () => require('../process/index.js');

/**
 * @param {unknown} target
 * @returns {TargetState | undefined}
 */
const stateOf = (target) => Object(target)[stateKey];

/** @param {unknown} target */
function ownState(target) {
  const state = stateOf(target);
  if (state === undefined) throw invalidThis('EventTarget');
  return state;
}

/**
 * @param {boolean | ListenerOptions | null | undefined} given
 * @returns {ListenerOptions}
 */
function toOptions(given) {
  if (typeof given === 'boolean') return { capture: given };
  if (given === undefined || given === null) return {};
  if (typeof given !== 'object' && typeof given !== 'function') throw invalidType('options', 'object', given);
  return given;
}

/**
 * @param {unknown} callback
 * @returns {callback is Callback}
 */
function isCallback(callback) {
  if (callback === undefined || callback === null) return false;
  if (typeof callback !== 'function' && typeof callback !== 'object') throw invalidType('listener', 'EventListener', callback);
  return true;
}

/**
 * @param {Set<Registration> | undefined} registrations
 * @param {Callback} callback
 * @param {boolean} capture
 */
const find = (registrations, callback, capture) => [...registrations ?? []].find((each) => each.callback === callback && each.capture === capture);

/**
 * @param {TargetState} state
 * @param {string} type
 * @param {Registration} registration
 */
function drop(state, type, registration) {
  const registrations = state.listeners.get(type);
  if (registrations?.delete(registration) && registrations.size === 0) state.listeners.delete(type);
  registration.detach?.();
}

/** @param {unknown} error */
const throwUncaught = (error) => process().nextTick(() => { throw error; });

/**
 * A listener's throw or rejection is an uncaught error, and does not stop the others.
 * @param {Callback} callback
 * @param {object} target
 * @param {object} event
 */
function invoke(callback, target, event) {
  try {
    const result = typeof callback === 'function' ? Reflect.apply(callback, target, [event]) : callback.handleEvent?.(event);
    if (typeof result?.then === 'function') result.then(undefined, throwUncaught);
  } catch (error) {
    throwUncaught(error);
  }
}

class EventTarget {
  constructor() {
    /** @type {TargetState} */
    const value = { listeners: new Map(), maxListeners: defaults.maxListeners, warned: false };
    Object.defineProperty(this, stateKey, { value, writable: true, configurable: true });
  }

  /**
   * @param {string} type
   * @param {Callback | null} callback
   * @param {boolean | ListenerOptions} [given]
   */
  addEventListener(type, callback, given = undefined) {
    const state = ownState(this);
    if (arguments.length < 2) throw missingArguments('type', 'listener');
    const { capture, once, passive, signal, [unstoppable]: isUnstoppable } = toOptions(given);
    checkSignal(signal, 'options.signal');
    if (!isCallback(callback)) {
      const warning = new Error(`addEventListener called with ${callback} which has no effect.`);
      process().emitWarning(Object.assign(warning, { name: 'AddEventListenerArgumentTypeWarning', target: this, type }));
      return;
    }
    const name = `${type}`;
    const registrations = state.listeners.get(name) ?? new Set();
    if (signal?.aborted || find(registrations, callback, Boolean(capture))) return;
    /** @type {Registration} */
    const registration = { callback, capture: Boolean(capture), once: Boolean(once), passive: Boolean(passive), unstoppable: isUnstoppable === true };
    state.listeners.set(name, registrations.add(registration));
    if (signal) registration.detach = require('./sources.js').addAbortListener(signal, () => drop(state, name, registration))[Symbol.dispose];
    if (state.maxListeners > 0 && registrations.size > state.maxListeners && !state.warned) {
      state.warned = true;
      require('./rare.js').warnOfLeak(this, name, registrations.size, state.maxListeners);
    }
  }

  /**
   * @param {string} type
   * @param {Callback | null} callback
   * @param {boolean | ListenerOptions} [given]
   */
  removeEventListener(type, callback, given = undefined) {
    const state = ownState(this);
    if (arguments.length < 2) throw missingArguments('type', 'listener');
    const registration = isCallback(callback) && find(state.listeners.get(`${type}`), callback, Boolean(toOptions(given).capture));
    if (registration) drop(state, `${type}`, registration);
  }

  /** @param {import('./event.js').Event} event */
  dispatchEvent(event) {
    const state = ownState(this);
    if (arguments.length === 0) throw missingArguments('event');
    const progress = require('./event.js').eventStates.get(event);
    if (progress === undefined) throw invalidType('event', 'Event', event);
    if (progress.dispatching) throw codedError(Error, 'ERR_EVENT_RECURSION', `The event "${progress.type}" is already being dispatched`);
    Object.assign(progress, { target: this, dispatching: true });
    const registrations = state.listeners.get(progress.type) ?? new Set();
    for (const each of [...registrations]) {
      if (!registrations.has(each) || (progress.stoppedAtOnce && !each.unstoppable)) continue;
      if (each.once) drop(state, progress.type, each);
      progress.inPassiveListener = each.passive;
      invoke(each.callback, this, event);
    }
    Object.assign(progress, { dispatching: false, inPassiveListener: false });
    return !progress.prevented;
  }
}

asInterface(EventTarget);
inspectsAs(EventTarget, []);

module.exports = { EventTarget, stateOf, unstoppable };
