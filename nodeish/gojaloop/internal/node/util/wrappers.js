// The functions of util that make or change other functions.
const { checkFunction, checkString } = require('../errors/checks.js');

const custom = Symbol.for('nodejs.util.promisify.custom');
/** The names for the values of a callback that gets several, such as fs.read's. */
const promisifyArgs = Symbol.for('nodejs.util.promisify.customArgs');
const { defineProperty, defineProperties, getOwnPropertyDescriptors, getPrototypeOf, setPrototypeOf } = Object;
const errors = () => require('../errors/index.js');
const process = () => Reflect.get(globalThis, 'process');

/** @type {(original: Function) => Function} */
function promisify(original) {
  checkFunction(original, 'original');
  const own = Reflect.get(original, custom);
  if (own) {
    checkFunction(own, 'util.promisify.custom');
    return defineProperty(own, custom, { value: own, configurable: true });
  }
  /** @type {string[] | undefined} */
  const names = Reflect.get(original, promisifyArgs);
  /** @type {(this: unknown, ...args: unknown[]) => Promise<unknown>} */
  function promisified(...args) {
    return new Promise((resolve, reject) => {
      /** @type {(error: unknown, ...values: unknown[]) => void} */
      const callback = (error, ...values) => {
        if (error) reject(error);
        else resolve(names && values.length > 1 ? Object.fromEntries(names.map((name, i) => [name, values[i]])) : values[0]);
      };
      if (Reflect.apply(original, this, [...args, callback]) instanceof Promise) {
        process().emitWarning('Calling promisify on a function that returns a Promise is likely a mistake.', 'DeprecationWarning', 'DEP0174');
      }
    });
  }
  setPrototypeOf(promisified, getPrototypeOf(original));
  defineProperty(promisified, custom, { value: promisified, configurable: true });
  return defineProperties(promisified, getOwnPropertyDescriptors(original));
}
promisify.custom = custom;

/** @type {(original: Function) => Function} */
function callbackify(original) {
  checkFunction(original, 'original');
  /** @type {(this: unknown, ...args: unknown[]) => void} */
  function callbackified(...args) {
    const last = args.pop();
    checkFunction(last, 'last argument');
    const callback = last.bind(this);
    Reflect.apply(original, this, args).then(
      (/** @type {unknown} */ value) => process().nextTick(callback, null, value),
      (/** @type {unknown} */ reason) =>
        process().nextTick(callback, reason || errors().codedError(Error, 'ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value', { reason })),
    );
  }
  const descriptors = getOwnPropertyDescriptors(original);
  if (typeof descriptors.length?.value === 'number') descriptors.length.value++;
  if (typeof descriptors.name?.value === 'string') descriptors.name.value += 'Callbackified';
  return defineProperties(callbackified, descriptors);
}

/** @type {(ctor: Function, superCtor: Function) => void} */
function inherits(ctor, superCtor) {
  if (ctor === undefined || ctor === null) throw errors().invalidType('ctor', 'function', ctor);
  if (superCtor === undefined || superCtor === null) throw errors().invalidType('superCtor', 'function', superCtor);
  if (superCtor.prototype === undefined) throw errors().invalidType('superCtor.prototype', 'object', undefined);
  defineProperty(ctor, 'super_', { value: superCtor, writable: true, configurable: true });
  setPrototypeOf(ctor.prototype, superCtor.prototype);
}

const warnedCodes = new Set();

/** @type {<F extends Function>(fn: F, msg: string, code?: string, options?: { modifyPrototype?: boolean }) => F} */
function deprecate(fn, msg, code, { modifyPrototype = true } = {}) {
  if (code !== undefined) checkString(code, 'code');
  let hasWarned = false;
  /**
   * @this {unknown}
   * @param {unknown[]} args
   * @returns {unknown}
   */
  function deprecated(...args) {
    if (!hasWarned && !process().noDeprecation && !warnedCodes.has(code)) {
      hasWarned = true;
      if (code !== undefined) warnedCodes.add(code);
      process().emitWarning(msg, { type: 'DeprecationWarning', code, ctor: deprecated });
    }
    return new.target ? Reflect.construct(fn, args, new.target) : Reflect.apply(fn, this, args);
  }
  if (modifyPrototype) {
    setPrototypeOf(deprecated, fn);
    if (fn.prototype) deprecated.prototype = fn.prototype;
  }
  return /** @type {never} */ (defineProperty(deprecated, 'length', { value: fn.length }));
}

module.exports = { promisify, promisifyArgs, callbackify, inherits, deprecate };
