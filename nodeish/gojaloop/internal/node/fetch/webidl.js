// The conversions of arguments, and the iteration, that fetch's classes share.

/** @typedef {(value: unknown, options: object) => string} Inspect */

const custom = Symbol.for('nodejs.util.inspect.custom');
const tokenPattern = /^[!#$%&'*+\-.^_`|~A-Za-z0-9]+$/;

/** @param {string} text */
const isToken = (text) => tokenPattern.test(text);

/** @param {unknown} value */
const textOf = (value) => `${value}`.toWellFormed();

/** @param {unknown} value */
function byteStringOf(value) {
  const text = `${value}`;
  const at = text.search(/[^\0-\xff]/);
  if (at < 0) return text;
  throw new TypeError(`Cannot convert argument to a ByteString because the character at index ${at} has a value of ${text.charCodeAt(at)} which is greater than 255.`);
}

/** @type {(given: number, needed: number, member: string) => void} */
function checkCount(given, needed, member) {
  if (given < needed) throw new TypeError(`${member}: ${needed} argument${needed > 1 ? 's' : ''} required, but ${given > 0 ? 'only ' : ''}${given} found.`);
}

/** @type {(value: unknown, member: string) => Record<string, unknown>} */
function dictionaryOf(value, member) {
  if (value !== undefined && value !== null && Object(value) !== value) throw new TypeError(`${member}: Expected ${String(value)} to be one of: Null, Undefined, Object.`);
  return Object(value);
}

/** @type {(input: string) => InstanceType<typeof import('../url/url.js').URL>} */
function urlOf(input) {
  try {
    return new (require('../url/url.js').URL)(input);
  } catch (cause) {
    throw new TypeError(`Failed to parse URL from ${input}`, { cause });
  }
}

/** @param {string} href */
const withoutFragment = (href) => href.split('#', 1)[0];

/** @type {(target: object, name: PropertyKey, value: unknown, enumerable?: boolean) => void} */
const define = (target, name, value, enumerable = false) => { Object.defineProperty(target, name, { value, enumerable, writable: true, configurable: true }); };

/**
 * Has util.inspect show an instance as its class's name and the given fields.
 * @template {object} Instance
 * @param {{ name: string, prototype: Instance }} Class
 * @param {(instance: Instance) => object} fieldsOf
 */
function showAs(Class, fieldsOf) {
  /** @type {(this: Instance, depth: number, options: object, inspect: Inspect) => string} */
  const show = function (depth, options, inspect) { return `${Class.name} ${inspect(fieldsOf(this), { ...options, depth })}`; };
  define(Class.prototype, custom, show);
}

/**
 * Gives a class entries, keys, values and forEach. Each step sees the changes made before it.
 * @template {object} Instance
 * @param {{ name: string, prototype: Instance }} Class
 * @param {(instance: Instance) => readonly [string, unknown][]} pairsOf
 */
function iterateAs(Class, pairsOf) {
  class PairIterator {
    #owner;
    #pick;
    #at = 0;

    /**
     * @param {Instance} owner
     * @param {(pair: [string, unknown]) => unknown} pick
     */
    constructor(owner, pick) {
      pairsOf(owner);
      this.#owner = owner;
      this.#pick = pick;
    }

    next() {
      const pairs = pairsOf(this.#owner);
      return this.#at < pairs.length ? { value: this.#pick(pairs[this.#at++]), done: false } : { value: undefined, done: true };
    }
  }
  Object.setPrototypeOf(PairIterator.prototype, Object.getPrototypeOf(Object.getPrototypeOf([].values())));
  Reflect.deleteProperty(PairIterator.prototype, 'constructor');
  Object.defineProperty(PairIterator.prototype, 'next', { enumerable: true });
  Object.defineProperty(PairIterator.prototype, Symbol.toStringTag, { value: `${Class.name} Iterator`, configurable: true });

  /** @type {Record<string, Function> & ThisType<Instance>} */
  const methods = {
    keys() { return new PairIterator(this, (pair) => pair[0]); },
    values() { return new PairIterator(this, (pair) => pair[1]); },
    entries() { return new PairIterator(this, (pair) => [pair[0], pair[1]]); },
    /**
     * @param {unknown} callback
     * @param {unknown} [receiver]
     */
    forEach(callback, receiver = undefined) {
      if (typeof callback !== 'function') throw new TypeError(`${Class.name}.forEach: parameter 1 is not of type 'Function'.`);
      for (let i = 0, pair; (pair = pairsOf(this)[i]) !== undefined; i++) Reflect.apply(callback, receiver, [pair[1], pair[0], this]);
    },
  };
  Object.assign(Class.prototype, methods);
  define(Class.prototype, Symbol.iterator, methods.entries);
}

module.exports = { byteStringOf, checkCount, dictionaryOf, isToken, iterateAs, showAs, textOf, urlOf, withoutFragment };
