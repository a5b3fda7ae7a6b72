// The classes of explicit resource management.
const { tagged } = require('./tag.js');

/** @type {(error: unknown, suppressed: unknown, message?: string) => Error} */
function SuppressedError(error, suppressed, message) {
  const made = Reflect.construct(Error, [message], new.target ?? SuppressedError);
  return Object.defineProperties(made, {
    error: { value: error, writable: true, configurable: true },
    suppressed: { value: suppressed, writable: true, configurable: true },
  });
}
Object.setPrototypeOf(SuppressedError, Error);
Object.setPrototypeOf(SuppressedError.prototype, Error.prototype);
Object.defineProperty(SuppressedError.prototype, 'name', { value: 'SuppressedError', writable: true, configurable: true });

/** What both kinds of stack hold. */
class Disposers {
  /** @type {(() => unknown)[] | undefined} */
  #list = [];

  get areTaken() { return this.#list === undefined; }

  get list() {
    if (this.#list === undefined) throw new ReferenceError('The stack is already disposed');
    return this.#list;
  }

  /** @type {(method: unknown, receiver: unknown, args: unknown[]) => void} */
  add(method, receiver, args) {
    const { list } = this;
    if (typeof method !== 'function') throw new TypeError(`${String(method)} is not a function`);
    list.push(() => Reflect.apply(method, receiver, args));
  }

  /** @type {<Value>(value: Value, keys: symbol[]) => Value} */
  use(value, keys) {
    if (value === undefined || value === null) this.add(() => {}, undefined, []);
    else this.add(Object(value)[keys.find((key) => Object(value)[key] !== undefined) ?? keys[0]], value, []);
    return value;
  }

  /** The newest first. */
  take() {
    const list = this.#list ?? [];
    this.#list = undefined;
    return list.reverse();
  }

  /** @param {Disposers} other */
  moveTo(other) {
    other.#list = this.list;
    this.#list = undefined;
  }
}

/** @param {unknown[]} errors in the order in which they were thrown */
function throwAll(errors) {
  if (errors.length > 0) throw errors.reduce((suppressed, error) => SuppressedError(error, suppressed, 'An error was suppressed during disposal'));
}

class DisposableStack {
  #disposers = new Disposers();

  get disposed() { return this.#disposers.areTaken; }

  /** @param {unknown} value */
  use(value) { return this.#disposers.use(value, [Symbol.dispose]); }

  /** @param {unknown} onDispose */
  defer(onDispose) { this.#disposers.add(onDispose, undefined, []); }

  /** @type {(value: unknown, onDispose: unknown) => unknown} */
  adopt(value, onDispose) {
    this.#disposers.add(onDispose, undefined, [value]);
    return value;
  }

  move() {
    const stack = new DisposableStack();
    this.#disposers.moveTo(stack.#disposers);
    return stack;
  }

  dispose() {
    const errors = [];
    for (const dispose of this.#disposers.take()) {
      try {
        dispose();
      } catch (error) {
        errors.push(error);
      }
    }
    throwAll(errors);
  }

  [Symbol.dispose]() { this.dispose(); }
}

class AsyncDisposableStack {
  #disposers = new Disposers();

  get disposed() { return this.#disposers.areTaken; }

  /** @param {unknown} value */
  use(value) { return this.#disposers.use(value, [Symbol.asyncDispose, Symbol.dispose]); }

  /** @param {unknown} onDispose */
  defer(onDispose) { this.#disposers.add(onDispose, undefined, []); }

  /** @type {(value: unknown, onDispose: unknown) => unknown} */
  adopt(value, onDispose) {
    this.#disposers.add(onDispose, undefined, [value]);
    return value;
  }

  move() {
    const stack = new AsyncDisposableStack();
    this.#disposers.moveTo(stack.#disposers);
    return stack;
  }

  async disposeAsync() {
    const errors = [];
    for (const dispose of this.#disposers.take()) {
      try {
        await dispose();
      } catch (error) {
        errors.push(error);
      }
    }
    throwAll(errors);
  }

  [Symbol.asyncDispose]() { return this.disposeAsync(); }
}

module.exports = { SuppressedError, ...tagged({ DisposableStack, AsyncDisposableStack }) };
