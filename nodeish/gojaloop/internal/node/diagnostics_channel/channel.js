// Channel, and the table of channels by name.
const { checkFunction } = require('../errors/checks.js');
const { invalidType } = require('../errors/index.js');

/** @typedef {{ run(store: unknown, f: () => unknown): unknown }} Storage */

/** @type {Map<string | symbol, Channel>} */
const channels = new Map();

/**
 * A subscriber's throw is an uncaught error, and does not stop the publisher.
 * @param {unknown} error
 */
const throwUncaught = (error) => require('../process/index.js').nextTick(() => { throw error; });

class Channel {
  /** @type {readonly Function[]} replaced and never changed, so that publish needs no copy */
  #subscribers = [];
  /** @type {Map<Storage, ((data: unknown) => unknown) | undefined>} */
  #stores = new Map();

  /** @param {string | symbol} name */
  constructor(name) {
    this.name = name;
    channels.set(name, this);
  }

  get hasSubscribers() { return this.#subscribers.length + this.#stores.size > 0; }

  /** @param {Function} subscriber */
  subscribe(subscriber) {
    checkFunction(subscriber, 'subscription');
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  /** @param {Function} subscriber */
  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    this.#subscribers = this.#subscribers.filter((_, i) => i !== index);
    return index >= 0;
  }

  /**
   * @param {Storage} storage
   * @param {(data: unknown) => unknown} [transform]
   */
  bindStore(storage, transform) { this.#stores.set(storage, transform); }

  /** @param {Storage} storage */
  unbindStore(storage) { return this.#stores.delete(storage); }

  /** @param {unknown} data */
  publish(data) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(data, this.name);
      } catch (error) {
        throwUncaught(error);
      }
    }
  }

  /**
   * @param {unknown} data
   * @param {Function} f
   * @param {unknown} [receiver]
   * @param {unknown[]} args
   * @returns {unknown}
   */
  runStores(data, f, receiver, ...args) {
    let run = () => {
      this.publish(data);
      return Reflect.apply(f, receiver, args);
    };
    for (const [storage, transform] of this.#stores) {
      try {
        const [store, inner] = [transform ? transform(data) : data, run];
        run = () => storage.run(store, inner);
      } catch (error) {
        throwUncaught(error);
      }
    }
    return run();
  }
}

/** @param {string | symbol} name */
function channel(name) {
  if (typeof name !== 'string' && typeof name !== 'symbol') throw invalidType('channel', ['string', 'symbol'], name);
  return channels.get(name) ?? new Channel(name);
}

/** @param {string | symbol} name */
const hasSubscribers = (name) => channels.get(name)?.hasSubscribers ?? false;

module.exports = { Channel, channel, hasSubscribers };
