// Event and CustomEvent.
const { checkObject } = require('../errors/checks.js');
const { invalidThis, missingArguments } = require('../errors/index.js');
const { asInterface, inspectsAs } = require('./webidl.js');

/** @typedef {{ bubbles?: boolean, cancelable?: boolean, composed?: boolean, detail?: unknown }} EventOptions */
/**
 * @typedef {object} EventState
 * @property {string} type
 * @property {boolean} bubbles
 * @property {boolean} cancelable
 * @property {boolean} composed
 * @property {number} timeStamp
 * @property {object | null} target
 * @property {unknown} [detail] only a CustomEvent has one
 * @property {boolean} [dispatching]
 * @property {boolean} [inPassiveListener]
 * @property {boolean} [prevented]
 * @property {boolean} [stoppedBubbling]
 * @property {boolean} [stoppedAtOnce]
 * @property {boolean} [trusted]
 */

/** @type {WeakMap<object, EventState>} */
const eventStates = new WeakMap();

/** @param {object} event */
function stateOf(event) {
  const state = eventStates.get(event);
  if (state === undefined) throw invalidThis('Event');
  return state;
}

class Event {
  /**
   * @param {string} type
   * @param {EventOptions | null} [options]
   */
  constructor(type, options = undefined) {
    if (arguments.length === 0) throw missingArguments('type');
    if (options !== undefined && options !== null) checkObject(options, 'options');
    eventStates.set(this, {
      type: `${type}`, bubbles: Boolean(options?.bubbles), cancelable: Boolean(options?.cancelable), composed: Boolean(options?.composed),
      timeStamp: require('../perf_hooks/index.js').performance.now(), target: null,
    });
  }

  get type() { return stateOf(this).type; }
  get bubbles() { return stateOf(this).bubbles; }
  get cancelable() { return stateOf(this).cancelable; }
  get composed() { return stateOf(this).composed; }
  get timeStamp() { return stateOf(this).timeStamp; }
  get target() { return stateOf(this).target; }
  get srcElement() { return stateOf(this).target; }
  get currentTarget() { return stateOf(this).dispatching ? this.target : null; }
  get eventPhase() { return stateOf(this).dispatching ? 2 : 0; }
  get isTrusted() { return stateOf(this).trusted === true; }
  get defaultPrevented() { return stateOf(this).prevented === true; }
  get returnValue() { return !this.defaultPrevented; }
  get cancelBubble() { return stateOf(this).stoppedBubbling === true; }
  set cancelBubble(value) { stateOf(this).stoppedBubbling ||= Boolean(value); }

  composedPath() { return stateOf(this).dispatching ? [this.target] : []; }
  stopPropagation() { stateOf(this).stoppedBubbling = true; }
  stopImmediatePropagation() { Object.assign(stateOf(this), { stoppedBubbling: true, stoppedAtOnce: true }); }

  preventDefault() {
    const state = stateOf(this);
    state.prevented ||= state.cancelable && !state.inPassiveListener;
  }

  /** @param {string} type */
  initEvent(type, bubbles = false, cancelable = false) {
    if (arguments.length === 0) throw missingArguments('type');
    const state = stateOf(this);
    if (!state.dispatching) Object.assign(state, { type: `${type}`, bubbles: Boolean(bubbles), cancelable: Boolean(cancelable) });
  }
}

class CustomEvent extends Event {
  /**
   * @param {string} type
   * @param {EventOptions | null} [options]
   */
  constructor(type, options = undefined) {
    if (arguments.length === 0) throw missingArguments('type');
    super(type, options);
    stateOf(this).detail = options?.detail ?? null;
  }

  get detail() {
    const detail = eventStates.get(this)?.detail;
    if (detail === undefined) throw invalidThis('CustomEvent');
    return detail;
  }
}

asInterface(Event, { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 });
asInterface(CustomEvent);
inspectsAs(Event, ['type', 'defaultPrevented', 'cancelable', 'timeStamp']);

module.exports = { CustomEvent, Event, eventStates };
