// What the web streams share. Each object that a script sees hides a core, which has the standard's slots and algorithms.
const { checkFunction } = require('../errors/checks.js');
const { codedError, invalidThis, invalidType, invalidValue } = require('../errors/index.js');
const { asInterface } = require('../events/webidl.js');

/** @typedef {(...args: unknown[]) => Promise<unknown>} Algorithm */
/** @typedef {{ highWaterMark: number, size: (chunk: unknown) => unknown }} Strategy */

const ignore = () => {};

/** A constructor that returns its argument, so that a subclass adds its private fields to that. */
const Existing = /** @type {new (face: object) => object} */ (/** @type {unknown} */ (function (/** @type {object} */ face) { return face; }));

class Link extends Existing {
  #core;

  /**
   * @param {object} face
   * @param {object} core
   */
  constructor(face, core) {
    super(face);
    this.#core = core;
  }

  /** @param {unknown} face */
  static coreOf(face) { return typeof face === 'object' && face !== null && #core in face ? face.#core : undefined; }
}

/** @type {<Face extends object>(face: Face, core: object) => Face} */
const attach = (face, core) => /** @type {never} */ (new Link(face, core));

/** @type {<Face extends object>(Class: { prototype: Face }, core: object) => Face} */
const faceFor = (Class, core) => attach(Object.create(Class.prototype), core);

/**
 * Returns the function that finds the core behind `this`, or behind the argument that it is given the name of.
 * @template Core
 * @param {new (...args: never[]) => Core} Class
 * @param {string} type
 * @returns {(face: unknown, argument?: string) => Core}
 */
const unwrapper = (Class, type) => (face, argument) => {
  const core = Link.coreOf(face);
  if (core instanceof Class) return core;
  throw argument ? invalidType(argument, type, face) : invalidThis(type);
};

/**
 * @param {string} message
 * @param {new (message: string) => Error} [Type]
 */
const invalidState = (message, Type = TypeError) => codedError(Type, 'ERR_INVALID_STATE', `Invalid state: ${message}`);

/**
 * Turns what body throws into a rejection, without the further ticks of an async function.
 * @template Value
 * @param {() => Value} body
 * @returns {Promise<Awaited<Value>>}
 */
function attempt(body) {
  try {
    return Promise.resolve(body());
  } catch (error) {
    return Promise.reject(error);
  }
}

/** A promise that a stream shows, such as closed or ready. Its rejection needs no handler. */
class Signal {
  #resolvers = /** @type {PromiseWithResolvers<undefined>} */ (Promise.withResolvers());
  pending = true;

  get promise() { return this.#resolvers.promise; }

  resolve() {
    this.pending = false;
    this.#resolvers.resolve(undefined);
  }

  /**
   * Replaces the promise if it has settled.
   * @param {unknown} reason
   */
  reject(reason) {
    if (!this.pending) this.#resolvers = Promise.withResolvers();
    this.pending = false;
    this.#resolvers.reject(reason);
    this.promise.catch(ignore);
  }
}

/** @template Item */
class Queue {
  /** @type {(Item | undefined)[]} */
  #items = [];
  #head = 0;

  get length() { return this.#items.length - this.#head; }
  get first() { return /** @type {Item} */ (this.#items[this.#head]); }

  /** @param {Item} item */
  push(item) { this.#items.push(item); }

  shift() {
    const item = this.first;
    this.#items[this.#head++] = undefined;
    if (this.#head * 2 >= this.#items.length) {
      this.#items = this.#items.slice(this.#head);
      this.#head = 0;
    }
    return item;
  }

  takeAll() {
    const items = /** @type {Item[]} */ (this.#items.slice(this.#head));
    this.#items = [];
    this.#head = 0;
    return items;
  }
}

/** Chunks, and the sum of the sizes that the strategy gave them. */
class SizedQueue {
  /** @type {Queue<{ chunk: unknown, size: number }>} */
  entries = new Queue();
  total = 0;

  /**
   * @param {unknown} chunk
   * @param {unknown} given
   */
  push(chunk, given) {
    const size = Number(given);
    if (!(size >= 0) || size === Infinity) throw invalidValue('size', size, undefined, RangeError);
    this.entries.push({ chunk, size });
    this.total += size;
  }

  shift() {
    const { chunk, size } = this.entries.shift();
    this.total = Math.max(0, this.total - size);
    return chunk;
  }
}

/**
 * @param {unknown} value
 * @param {string} name
 * @returns {Record<string, unknown>}
 */
function dictionary(value, name) {
  if (value !== undefined && value !== null && Object(value) !== value) throw invalidType(name, 'object', value);
  return Object(value);
}

/**
 * Returns a method of an underlying source, sink or transformer, bound to it.
 * @param {Record<string, unknown>} owner
 * @param {string} path such as "source.pull"
 * @returns {((...args: unknown[]) => unknown) | undefined}
 */
function methodOf(owner, path) {
  const method = owner[path.slice(path.indexOf('.') + 1)];
  if (method === undefined) return undefined;
  checkFunction(method, path);
  return (...args) => Reflect.apply(method, owner, args);
}

/** @type {(method?: (...args: unknown[]) => unknown) => Algorithm} */
const algorithmOf = (method) => async (...args) => method?.(...args);

const one = () => 1;

/**
 * @param {unknown} given
 * @param {number} defaultMark
 * @param {string} [name]
 * @returns {Strategy}
 */
function strategyOf(given, defaultMark, name = 'strategy') {
  const { size = one, highWaterMark = defaultMark } = dictionary(given, name);
  checkFunction(size, 'strategy.size');
  const mark = Number(highWaterMark);
  if (!(mark >= 0)) throw invalidValue('strategy.highWaterMark', mark, undefined, RangeError);
  return { highWaterMark: mark, size: /** @type {Strategy['size']} */ (size) };
}

/**
 * Gives a class the look of a web interface.
 * @param {{ name: string, prototype: object }} Class
 * @param {readonly string[] | ((face: object) => object)} shown the fields that util.inspect shows, or a function that returns them
 */
function publish(Class, shown) {
  asInterface(Class);
  /** @type {(this: object, depth: number, options: object, inspect: (value: unknown, options: object) => string) => unknown} */
  const value = function (depth, options, inspect) {
    if (!Object.prototype.isPrototypeOf.call(Class.prototype, this)) throw invalidThis(Class.name);
    if (depth < 0) return this;
    const fields = typeof shown === 'function' ? shown(this) : Object.fromEntries(shown.map((name) => [name, Reflect.get(this, name)]));
    return `${Class.name} ${inspect(fields, { ...options, depth })}`;
  };
  Object.defineProperty(Class.prototype, Symbol.for('nodejs.util.inspect.custom'), { value, writable: true, configurable: true });
}

/**
 * Tells module stream about the instances of a class: see stream/status.js.
 * @param {{ prototype: object }} Class
 * @param {(face: object) => import('../stream/status.js').WebStatus} status
 */
function reportStatus(Class, status) {
  Object.defineProperty(Class.prototype, Symbol.for('gojaloop.webStream'), { value() { return Link.coreOf(this) && status(this); } });
}

module.exports = {
  Queue, Signal, SizedQueue, algorithmOf, attach, attempt, dictionary, faceFor, ignore, invalidState, methodOf, one, publish, reportStatus,
  strategyOf, unwrapper,
};
