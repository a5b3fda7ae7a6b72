// Functions that record their calls, and stand in for methods until they are restored.
const { checkFunction, checkInteger } = require('../errors/checks.js');
const { lack } = require('../errors/index.js');

/** @typedef {{ arguments: unknown[], error: unknown, result: unknown, stack: Error, target: unknown, this: unknown }} Call */
/** @typedef {{ times?: number, getter?: boolean, setter?: boolean }} Options */

/** What a mock has as its property `mock`. */
class MockFunctionContext {
  /** @type {Call[]} */
  #calls = [];
  /** @type {Map<number, Function>} by the number of the call */
  #once = new Map();
  #implementation;
  #restore;

  /**
   * @param {Function} implementation
   * @param {() => void} restore
   */
  constructor(implementation, restore) {
    this.#implementation = implementation;
    this.#restore = restore;
  }

  get calls() { return this.#calls.slice(); }
  callCount() { return this.#calls.length; }
  resetCalls() { this.#calls = []; }
  restore() { this.#restore(); }

  /** @param {Function} implementation */
  mockImplementation(implementation) {
    checkFunction(implementation, 'implementation');
    this.#implementation = implementation;
  }

  /** @type {(implementation: Function, onCall?: number) => void} */
  mockImplementationOnce(implementation, onCall = this.#calls.length) {
    checkFunction(implementation, 'implementation');
    checkInteger(onCall, 'onCall', this.#calls.length);
    this.#once.set(onCall, implementation);
  }

  /** @type {(original: Function, implementation: Function, times: number, putBack: () => void) => [Function, MockFunctionContext]} */
  static around(original, implementation, times, putBack) {
    const context = new MockFunctionContext(implementation, () => {
      context.#implementation = original;
      putBack();
    });
    /** @type {(self: unknown, args: unknown[], target?: Function) => unknown} */
    const run = (self, args, target) => {
      const number = context.#calls.length;
      const chosen = context.#once.get(number) ?? context.#implementation;
      context.#once.delete(number);
      if (number + 1 === times) context.restore();
      /** @type {Call} */
      const call = { arguments: args, error: undefined, result: undefined, stack: new Error(), target: target && original, this: self };
      try {
        call.result = target ? Reflect.construct(chosen, args, target) : Reflect.apply(chosen, self, args);
        if (target) call.this = call.result;
        return call.result;
      } catch (error) {
        call.error = error;
        throw error;
      } finally {
        context.#calls.push(call);
      }
    };
    return [new Proxy(original, {
      // The array that goja gives a trap is a view of its stack, and changes after the call.
      apply: (_, self, args) => run(self, args.slice()),
      construct: (_, args, target) => Object(run(undefined, args.slice(), target)),
      get: (target, key) => (key === 'mock' ? context : Reflect.get(target, key)),
    }), context];
  }
}

/** @type {(args: unknown[]) => [Function[], Options]} */
const functionsAndOptions = (args) => [args.filter((arg) => typeof arg === 'function'), Object(args.find((arg) => typeof arg === 'object'))];

/** @type {(object: object | null, name: PropertyKey) => PropertyDescriptor} */
const describeInherited = (object, name) => (
  object === null ? {} : Object.getOwnPropertyDescriptor(object, name) ?? describeInherited(Object.getPrototypeOf(object), name));

class MockTracker {
  /** @type {MockFunctionContext[]} */
  #contexts = [];

  /** @type {(original: Function, implementation: Function, options: Options, putBack: () => void) => Function} */
  #track(original, implementation, { times = Infinity }, putBack) {
    if (times !== Infinity) checkInteger(times, 'options.times', 1);
    const [mock, context] = MockFunctionContext.around(original, implementation, times, putBack);
    this.#contexts.push(context);
    return mock;
  }

  /** @param {unknown[]} args the original, the implementation and options, each optional */
  fn(...args) {
    const [[original = function () {}, implementation = original], options] = functionsAndOptions(args);
    return this.#track(original, implementation, options, () => {});
  }

  /** @type {(object: object, name: PropertyKey, ...args: unknown[]) => Function} */
  method(object, name, ...args) {
    const [[implementation], options] = functionsAndOptions(args);
    const found = describeInherited(object, name);
    const part = options.getter ? 'get' : options.setter ? 'set' : 'value';
    // A built-in module's method may be a getter until its first use.
    const descriptor = part === 'value' && found.get ? { value: Reflect.get(object, name), writable: true, enumerable: found.enumerable, configurable: true } : found;
    const original = descriptor[part];
    checkFunction(original, 'methodName');
    const mock = this.#track(original, implementation ?? original, options, () => { Object.defineProperty(object, name, descriptor); });
    Object.defineProperty(object, name, { ...descriptor, [part]: mock });
    return mock;
  }

  /** @type {(object: object, name: PropertyKey, ...args: unknown[]) => Function} */
  getter(object, name, ...args) { return this.method(object, name, { ...functionsAndOptions(args)[1], getter: true }, ...args); }

  /** @type {(object: object, name: PropertyKey, ...args: unknown[]) => Function} */
  setter(object, name, ...args) { return this.method(object, name, { ...functionsAndOptions(args)[1], setter: true }, ...args); }

  restoreAll() { this.#contexts.toReversed().forEach((context) => context.restore()); }

  reset() {
    this.restoreAll();
    this.#contexts = [];
  }
}
lack(MockTracker.prototype, 'mock', ['module', 'property']);
Object.assign(MockTracker.prototype, { timers: lack({}, 'mock.timers', ['enable', 'reset', 'runAll', 'setTime', 'tick']) });

module.exports = { MockTracker };
