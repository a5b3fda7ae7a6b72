// The module diagnostics_channel. Of the built-in modules, only the console publishes on it.
const { checkFunction } = require('../errors/checks.js');
const { invalidType } = require('../errors/index.js');
const { Channel, channel, hasSubscribers } = require('./channel.js');

require('../console/channels.js').channel = channel;

const stages = /** @type {const} */ (['start', 'end', 'asyncStart', 'asyncEnd', 'error']);

/** @typedef {typeof stages[number]} Stage */
/** @typedef {{ result?: unknown, error?: unknown }} Trace */

class TracingChannel {
  /** @param {string | Record<Stage, Channel>} given */
  constructor(given) {
    if (typeof given !== 'string' && typeof given !== 'object') throw invalidType('nameOrChannels', ['string', 'object', 'TracingChannel'], given);
    const [start, end, asyncStart, asyncEnd, error] = stages.map((stage) => {
      const found = typeof given === 'string' ? channel(`tracing:${given}:${stage}`) : given[stage];
      if (!(found instanceof Channel)) throw invalidType(`nameOrChannels.${stage}`, 'Channel', found);
      return found;
    });
    this.start = start;
    this.end = end;
    this.asyncStart = asyncStart;
    this.asyncEnd = asyncEnd;
    this.error = error;
  }

  get hasSubscribers() { return stages.some((stage) => this[stage].hasSubscribers); }

  /** @param {Partial<Record<Stage, Function>>} subscribers */
  subscribe(subscribers) {
    for (const stage of stages) if (subscribers[stage]) this[stage].subscribe(subscribers[stage]);
  }

  /** @param {Partial<Record<Stage, Function>>} subscribers */
  unsubscribe(subscribers) {
    return stages.map((stage) => !subscribers[stage] || this[stage].unsubscribe(subscribers[stage])).every(Boolean);
  }

  /**
   * @param {Trace} trace
   * @param {unknown} error
   */
  #fail(trace, error) {
    trace.error = error;
    this.error.publish(trace);
  }

  /**
   * @param {Trace} trace
   * @param {() => unknown} f
   */
  #bracket(trace, f) {
    return this.start.runStores(trace, () => {
      try {
        return f();
      } catch (error) {
        this.#fail(trace, error);
        throw error;
      } finally {
        this.end.publish(trace);
      }
    });
  }

  /**
   * @param {Function} f
   * @param {Trace} [trace]
   * @param {unknown} [receiver]
   * @param {unknown[]} args
   */
  traceSync(f, trace = {}, receiver = undefined, ...args) {
    const call = () => Reflect.apply(f, receiver, args);
    return this.hasSubscribers ? this.#bracket(trace, () => (trace.result = call())) : call();
  }

  /**
   * @param {Function} f
   * @param {Trace} [trace]
   * @param {unknown} [receiver]
   * @param {unknown[]} args
   */
  tracePromise(f, trace = {}, receiver = undefined, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(f, receiver, args);
    const settled = () => {
      this.asyncStart.publish(trace);
      this.asyncEnd.publish(trace);
    };
    return this.#bracket(trace, () => Promise.resolve(Reflect.apply(f, receiver, args)).then((result) => {
      trace.result = result;
      settled();
      return result;
    }, (error) => {
      this.#fail(trace, error);
      settled();
      throw error;
    }));
  }

  /**
   * @param {Function} f
   * @param {number} [position] of the callback among args
   * @param {Trace} [trace]
   * @param {unknown} [receiver]
   * @param {unknown[]} args
   */
  traceCallback(f, position = -1, trace = {}, receiver = undefined, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(f, receiver, args);
    const callback = args.at(position);
    checkFunction(callback, 'callback');
    const tracing = this;
    /**
     * @this {unknown}
     * @param {unknown[]} results
     */
    const traced = function (...results) {
      if (results[0]) tracing.#fail(trace, results[0]);
      else trace.result = results[1];
      return tracing.asyncStart.runStores(trace, () => {
        try {
          return Reflect.apply(callback, this, results);
        } finally {
          tracing.asyncEnd.publish(trace);
        }
      });
    };
    args.splice(position, 1, traced);
    return this.#bracket(trace, () => Reflect.apply(f, receiver, args));
  }
}

module.exports = {
  Channel,
  channel,
  hasSubscribers,
  /** @type {(name: string | symbol, subscriber: Function) => void} */
  subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
  /** @type {(name: string | symbol, subscriber: Function) => boolean} */
  unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
  /** @param {string | Record<Stage, Channel>} given */
  tracingChannel: (given) => new TracingChannel(given),
};
