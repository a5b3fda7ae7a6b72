// AbortController and AbortSignal.
const { checkInteger, checkSignal } = require('../errors/checks.js');
const { illegalConstructor, invalidThis, invalidType } = require('../errors/index.js');
const { EventTarget, stateOf: targetStateOf } = require('./target.js');
const { asInterface, inspectsAs } = require('./webidl.js');

/**
 * @typedef {object} SignalState
 * @property {boolean} aborted
 * @property {unknown} [reason]
 * @property {Set<AbortSignal>} followers the signals of AbortSignal.any that end with this one
 * @property {AbortSignal[]} [sources] if AbortSignal.any made this one
 * @property {Function | null} [handler] onabort, once it has been set
 */

const stateKey = Symbol('kAborted');
const permit = Symbol('permit');

/**
 * @param {unknown} signal
 * @returns {SignalState}
 */
function stateOf(signal) {
  const state = Object(signal)[stateKey];
  if (state === undefined) throw invalidThis('AbortSignal');
  return state;
}

/** @type {(message: string, name: string) => Error} */
const exception = (message, name) => new (require('./exception.js').DOMException)(message, name);

/**
 * Every follower counts as aborted before the first listener runs.
 * @param {AbortSignal} signal
 * @param {unknown} [reason]
 */
function abort(signal, reason = exception('This operation was aborted', 'AbortError')) {
  const { Event, eventStates } = require('./event.js');
  const affected = [signal, ...stateOf(signal).followers].filter((each) => !stateOf(each).aborted);
  for (const each of affected) {
    const state = Object.assign(stateOf(each), { aborted: true, reason });
    for (const source of state.sources ?? []) stateOf(source).followers.delete(each);
  }
  for (const each of affected) {
    const event = new Event('abort');
    Object.assign(eventStates.get(event) ?? {}, { trusted: true });
    each.dispatchEvent(event);
  }
}

class AbortSignal extends EventTarget {
  /** @param {symbol} [key] */
  constructor(key = undefined) {
    if (key !== permit) throw illegalConstructor();
    super();
    Object.defineProperty(this, stateKey, { value: { aborted: false, followers: new Set() }, writable: true, configurable: true });
    Object.assign(targetStateOf(this) ?? {}, { maxListeners: 0 }); // one signal often serves many calls
  }

  get aborted() { return stateOf(this).aborted; }
  get reason() { return stateOf(this).reason; }
  get onabort() { return stateOf(this).handler ?? null; }

  set onabort(handler) {
    const state = stateOf(this);
    if (state.handler === undefined) this.addEventListener('abort', (/** @type {object} */ event) => state.handler?.call(this, event));
    state.handler = typeof handler === 'function' ? handler : null;
  }

  throwIfAborted() {
    if (stateOf(this).aborted) throw this.reason;
  }

  /** @param {unknown} [reason] */
  static abort(reason = undefined) {
    const signal = new AbortSignal(permit);
    abort(signal, reason);
    return signal;
  }

  /** @param {number} delay */
  static timeout(delay) {
    checkInteger(delay, 'delay', 0, 2 ** 32 - 1);
    const signal = new AbortSignal(permit);
    require('../timers/index.js').setTimeout(() => abort(signal, exception('The operation was aborted due to timeout', 'TimeoutError')), delay).unref();
    return signal;
  }

  /** @param {Iterable<AbortSignal>} signals */
  static any(signals) {
    if (typeof signals !== 'object' || typeof signals?.[Symbol.iterator] !== 'function') throw invalidType('signals', 'Array', signals);
    const given = [...signals];
    given.forEach((each, i) => checkSignal(each ?? null, `signals[${i}]`));
    const ended = given.find((each) => each.aborted);
    if (ended) return AbortSignal.abort(ended.reason);
    const signal = new AbortSignal(permit);
    const sources = stateOf(signal).sources = given.flatMap((each) => stateOf(each).sources ?? [each]);
    for (const source of sources) stateOf(source).followers.add(signal);
    return signal;
  }
}

class AbortController {
  #signal = new AbortSignal(permit);

  get signal() { return this.#signal; }

  /** @param {unknown} [reason] */
  abort(reason = undefined) { abort(this.#signal, reason); }
}

asInterface(AbortSignal);
asInterface(AbortController);
inspectsAs(AbortSignal, ['aborted']);
inspectsAs(AbortController, ['signal']);

module.exports = { AbortController, AbortSignal };
