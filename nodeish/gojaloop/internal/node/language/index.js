// Adds to goja's built-in objects what they lack. Every runtime runs this file, so the work is in others.
// Whole classes are in globals.go. Loading the binding installs the error constructors.
require('./binding');

/** @type {(target: object, key: PropertyKey, value: unknown) => void} */
const add = (target, key, value) => { Object.defineProperty(target, key, { value, writable: true, configurable: true }); };

Object.defineProperty(Symbol, 'asyncDispose', { value: Symbol('Symbol.asyncDispose') });

const nativeAny = Promise.any;
const methods = {
  /** @type {(this: unknown, items: unknown, ...rest: unknown[]) => Promise<unknown>} */
  fromAsync(items, ...rest) { return require('./promises.js').fromAsync(this, items, rest[0], rest[1]); },
  /** @type {(this: PromiseConstructor, promises: Iterable<unknown>) => Promise<unknown>} */
  any(promises) { return nativeAny.call(require('./promises.js').explaining(this), promises); },
  /** @this {Iterator<unknown>} */
  dispose() { this.return?.(); },
};
add(Array, 'fromAsync', methods.fromAsync);
add(Promise, 'any', methods.any);
add(Iterator.prototype, Symbol.dispose, methods.dispose);
