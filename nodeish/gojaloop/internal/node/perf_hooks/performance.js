// The performance object.
const { EventTarget } = require('../events/target.js');
const { asInterface } = require('../events/webidl.js');
const binding = require('./binding');

/** @typedef {{ idle: number, active: number }} LoopTimes */

const errors = () => require('../errors/index.js');
const timeline = () => require('./timeline.js');
const userTiming = () => require('./user_timing.js');
let made = false;
/** @type {object | undefined} */
let nodeTiming;

/**
 * @param {unknown[]} args
 * @param {string} name
 */
function firstOf(args, name) {
  if (args.length === 0) throw errors().missingArguments(name);
  return `${args[0]}`;
}

/** The moments of Node's own start have no counterpart here. */
function makeNodeTiming() {
  const timing = {
    name: 'node', entryType: 'node', startTime: 0, nodeStart: 0,
    get duration() { return binding.now(); },
    get idleTime() { return binding.loopTimes()[0]; },
  };
  for (const name of ['v8Start', 'environment', 'bootstrapComplete', 'loopStart', 'loopExit', 'uvMetricsInfo']) {
    Object.defineProperty(timing, name, { get() { throw errors().notImplemented(`performance.nodeTiming.${name}`); } });
  }
  return timing;
}

/**
 * Returns the times since the start, since first, or from second to first.
 * @param {LoopTimes} [first]
 * @param {LoopTimes} [second]
 */
function eventLoopUtilization(first, second) {
  const [idleNow, activeNow] = binding.loopTimes();
  const [end, start] = first && second ? [first, second] : [{ idle: idleNow, active: activeNow }, first];
  const idle = end.idle - (start?.idle ?? 0);
  const active = end.active - (start?.active ?? 0);
  return { idle, active, utilization: active / (idle + active) || 0 };
}

/** @type {typeof import('./timerify.js').timerify} */
const timerify = (fn, options) => require('./timerify.js').timerify(fn, options);

class Performance extends EventTarget {
  constructor() {
    if (made) throw errors().illegalConstructor();
    super();
    made = true;
  }

  get timeOrigin() { return binding.timeOrigin(); }
  get nodeTiming() { return nodeTiming ??= makeNodeTiming(); }
  now() { return binding.now(); }

  /** @param {[name?: unknown, options?: import('./entries.js').MarkOptions]} args */
  mark(...args) { return userTiming().mark(firstOf(args, 'name'), args[1]); }

  /** @param {unknown[]} args */
  measure(...args) {
    firstOf(args, 'name');
    return userTiming().measure(args[0], args[1], args[2]);
  }

  /** @param {unknown} [name] */
  clearMarks(name) { userTiming().clearMarks(name === undefined ? name : `${name}`); }

  /** @param {unknown} [name] */
  clearMeasures(name) { timeline().clear('measure', name === undefined ? name : `${name}`); }

  getEntries() { return timeline().select(timeline().kept()); }

  /** @param {unknown[]} args */
  getEntriesByName(...args) { return timeline().select(timeline().kept(), firstOf(args, 'name'), args[1]); }

  /** @param {unknown[]} args */
  getEntriesByType(...args) { return timeline().select(timeline().kept(), undefined, firstOf(args, 'type')); }

  /** @type {(timing: import('./resources.js').Timing, url: string, ...rest: unknown[]) => object} */
  markResourceTiming(timing, url, ...rest) { return require('./resources.js').markResourceTiming(performance, timing, url, rest); }

  /** @param {unknown} [name] */
  clearResourceTimings(name) { timeline().clear('resource', name === undefined ? name : `${name}`); }

  /** @param {number} size */
  setResourceTimingBufferSize(size) { require('./resources.js').setBufferSize(size); }

  toJSON() { return { nodeTiming: this.nodeTiming, timeOrigin: this.timeOrigin, eventLoopUtilization: eventLoopUtilization() }; }
}
asInterface(Performance);
Object.assign(Performance.prototype, { eventLoopUtilization, timerify });

const performance = new Performance();

module.exports = { Performance, eventLoopUtilization, performance, timerify };
