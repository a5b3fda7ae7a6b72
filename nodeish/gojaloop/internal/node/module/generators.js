// Async generators and for await, as the language's specification has them. esbuild has made a
// plain generator of the body, in which await x is yield new Await(x).

/** @typedef {'next' | 'throw' | 'return'} Method */
/** @typedef {{ method: Method, value: unknown }} Resumption */
/** @typedef {Resumption & PromiseWithResolvers<IteratorResult<unknown>>} Request */
/** @typedef {Record<string | symbol, unknown>} Dictionary */

const { apply } = Reflect;
const { create, defineProperties, getOwnPropertyDescriptors, setPrototypeOf } = Object;

/** What a body yields to its driver, and not to its consumer. */
class Signal {
  #isSignal = true;

  /**
   * @param {unknown} value
   * @param {'await' | 'relay' | 'return'} [kind] the last two come from yield*
   */
  constructor(value, kind = 'await') {
    this.value = value;
    this.kind = kind;
  }

  /** @type {(value: unknown) => Signal | null} */
  static from = (value) => (typeof value === 'object' && value !== null && #isSignal in value ? value : null);
}

class Driver {
  /** @type {Request[]} */
  queue = [];
  /** @type {'new' | 'yielded' | 'relayed' | 'done'} */
  state = 'new';

  /** @param {Generator<unknown, unknown, unknown>} body */
  constructor(body) { this.body = body; }

  // Serves the queue until it is empty. Each await here is one of the specification's.
  async serve() {
    const { body, queue } = this;
    for (; queue.length > 0; queue.shift()) {
      let { method, value } = queue[0];
      try {
        if (this.state === 'done' || (this.state === 'new' && method !== 'next')) {
          this.state = 'done';
          if (method === 'throw') throw value;
          queue[0].resolve({ value: method === 'return' ? await value : undefined, done: true });
          continue;
        }
        if (method === 'return') {
          try {
            value = await value;
          } catch (error) {
            method = 'throw';
            value = error;
          }
        }
        let step = this.state === 'relayed' ? body.next({ method, value }) : body[method](value);
        for (this.state = 'done'; !step.done;) {
          const signal = Signal.from(step.value);
          if (signal?.kind === 'return') {
            step = body.return(signal.value);
            continue;
          }
          value = signal ? signal.value : step.value;
          try {
            if (signal?.kind !== 'relay') value = await value;
          } catch (error) {
            step = body.throw(error);
            continue;
          }
          if (signal?.kind !== 'await') {
            this.state = signal ? 'relayed' : 'yielded';
            break;
          }
          step = body.next(value);
        }
        queue[0].resolve(step.done ? { value: step.value, done: true } : { value, done: false });
      } catch (error) {
        this.state = 'done';
        queue[0].reject(error);
      }
    }
  }
}

/** @type {WeakMap<object, Driver>} */
const drivers = new WeakMap();

/** @type {(generator: object, method: Method, value: unknown) => Promise<unknown>} */
function enqueue(generator, method, value) {
  const driver = drivers.get(generator);
  if (driver === undefined) return Promise.reject(new TypeError(`${method} method called on an incompatible receiver`));
  const { promise, resolve, reject } = /** @type {PromiseWithResolvers<IteratorResult<unknown>>} */ (Promise.withResolvers());
  if (driver.queue.push({ method, value, promise, resolve, reject }) === 1) driver.serve();
  return promise;
}

/** @type {(prototype: object, methods: object) => object} */
function withMethods(prototype, methods) {
  /** @type {Record<string | symbol, PropertyDescriptor>} */
  const descriptors = getOwnPropertyDescriptors(methods);
  Reflect.ownKeys(descriptors).forEach((key) => { descriptors[key].enumerable = false; });
  return create(prototype, descriptors);
}

/** @type {(value: unknown) => PropertyDescriptor} */
const readOnly = (value) => ({ value, configurable: true });

const AsyncIteratorPrototype = withMethods(Object.prototype, {
  [Symbol.asyncIterator]() { return this; },
  /** @this {AsyncIterator<unknown>} */
  async [Symbol.asyncDispose]() { await this.return?.(); },
});

const AsyncGeneratorPrototype = withMethods(AsyncIteratorPrototype, {
  next(/** @type {unknown} */ value) { return enqueue(this, 'next', value); },
  return(/** @type {unknown} */ value) { return enqueue(this, 'return', value); },
  throw(/** @type {unknown} */ error) { return enqueue(this, 'throw', error); },
});

function AsyncGeneratorFunction() {
  throw require('../errors/index.js').notImplemented('The constructor AsyncGeneratorFunction');
}
setPrototypeOf(AsyncGeneratorFunction, Function);
AsyncGeneratorFunction.prototype = create(Function.prototype, {
  prototype: readOnly(AsyncGeneratorPrototype), constructor: readOnly(AsyncGeneratorFunction), [Symbol.toStringTag]: readOnly('AsyncGeneratorFunction'),
});
defineProperties(AsyncGeneratorPrototype, { constructor: readOnly(AsyncGeneratorFunction.prototype), [Symbol.toStringTag]: readOnly('AsyncGenerator') });

/**
 * Gives a lowered function the prototypes of an async generator function.
 * @param {Function} lowered
 */
const asGenerator = (lowered) => defineProperties(setPrototypeOf(lowered, AsyncGeneratorFunction.prototype), { prototype: { value: create(AsyncGeneratorPrototype) } });

/** Stands in for the prototype of a function that has no name by which to find it. */
const anonymousPrototype = create(AsyncGeneratorPrototype);

/** @type {(receiver: unknown, args: ArrayLike<unknown> | null, body: () => Generator<unknown>, lowered?: Function) => object} */
function generate(receiver, args, body, lowered) {
  const prototype = lowered?.prototype;
  const generator = create(typeof prototype === 'object' && prototype !== null ? prototype : anonymousPrototype);
  drivers.set(generator, new Driver(apply(body, receiver, args ?? [])));
  return generator;
}

/** @type {(value: unknown) => Dictionary} */
function checkResult(value) {
  if (Object(value) !== value) throw new TypeError(`Iterator result ${String(value)} is not an object`);
  return /** @type {Dictionary} */ (value);
}

/** @type {(method: unknown, receiver: unknown, args: unknown[]) => unknown} */
const invoke = (method, receiver, args) => apply(/** @type {Function} */ (method), receiver, args);

/**
 * Makes an async iterator of a plain one.
 * @param {Dictionary} iterator
 */
function fromSync(iterator) {
  const { next } = iterator;
  /** @type {(method: Method, args: unknown[]) => Promise<unknown>} */
  async function advance(method, args) {
    const found = method === 'next' ? next : iterator[method];
    if (method !== 'next' && (found === undefined || found === null)) {
      if (method === 'return') return { value: args[0], done: true };
      if (iterator.return) invoke(iterator.return, iterator, []);
      throw new TypeError("The iterator does not provide a 'throw' method");
    }
    const { done, value } = checkResult(invoke(found, iterator, args));
    try {
      return { value: await value, done: Boolean(done) };
    } catch (error) {
      try {
        if (!done && method !== 'return' && iterator.return) invoke(iterator.return, iterator, []);
      } catch { /* The first error is the one that counts. */ }
      throw error;
    }
  }
  /** @type {(method: Method) => (...args: unknown[]) => Promise<unknown>} */
  const relay = (method) => (...args) => advance(method, args);
  return { next: relay('next'), return: relay('return'), throw: relay('throw') };
}

/**
 * Returns the iterator with which for await goes through a value.
 * @type {(iterable: Dictionary | null | undefined) => Dictionary}
 */
function iterate(iterable) {
  const startAsync = iterable?.[Symbol.asyncIterator];
  const start = startAsync ?? iterable?.[Symbol.iterator];
  if (typeof start !== 'function') throw new TypeError(`${iterable === null ? 'null' : typeof iterable} is not async iterable`);
  const iterator = checkResult(invoke(start, iterable, []));
  return start === startAsync ? iterator : fromSync(iterator);
}

/**
 * Is the operand of yield*.
 * @param {Dictionary} iterable
 * @returns {Generator<Signal, unknown, unknown>}
 */
function* delegate(iterable) {
  const iterator = iterate(iterable);
  const { next } = iterator;
  for (let received = /** @type {Resumption} */ ({ method: 'next', value: undefined }); ;) {
    const { method, value } = received;
    const found = method === 'next' ? next : iterator[method];
    if (method !== 'next' && (found === undefined || found === null)) {
      if (method === 'return') return yield new Signal(yield new Signal(value), 'return');
      if (iterator.return) checkResult(yield new Signal(invoke(iterator.return, iterator, [])));
      throw new TypeError("The iterator does not provide a 'throw' method");
    }
    const result = checkResult(yield new Signal(invoke(found, iterator, [value])));
    if (result.done) return method === 'return' ? yield new Signal(result.value, 'return') : result.value;
    received = /** @type {Resumption} */ (yield new Signal(result.value, 'relay'));
  }
}

module.exports = { generate, asGenerator, Await: Signal, delegate, iterate, AsyncIteratorPrototype };
