// The module async_hooks: AsyncLocalStorage and AsyncResource, without the hooks themselves.
const { checkFunction, checkObject, checkString } = require('../errors/checks.js');
const { codedError, lack } = require('../errors/index.js');
const binding = require('./binding');

/**
 * @template Result
 * @param {binding.Scope} scope
 * @param {() => Result} f
 */
function within(scope, f) {
  const outer = binding.scope();
  binding.restore(scope);
  try {
    return f();
  } finally {
    binding.restore(outer);
  }
}

// Only resources that a script makes have numbers. The main script is 1.
let lastId = 1;
let running = { id: 1, trigger: 0 };

class AsyncResource {
  #scope = binding.scope();
  #identity;

  /**
   * @param {string} type
   * @param {number | { triggerAsyncId?: number }} [options]
   */
  constructor(type, options = {}) {
    checkString(type, 'type');
    const trigger = (typeof options === 'number' ? options : options.triggerAsyncId) ?? running.id;
    if (!Number.isSafeInteger(trigger) || trigger < -1) throw codedError(RangeError, 'ERR_INVALID_ASYNC_ID', `Invalid triggerAsyncId value: ${trigger}`);
    this.#identity = { id: ++lastId, trigger };
  }

  asyncId() { return this.#identity.id; }
  triggerAsyncId() { return this.#identity.trigger; }
  emitDestroy() { return this; }

  /**
   * @template Result
   * @param {(...args: never[]) => Result} f
   * @param {unknown} [receiver]
   * @param {unknown[]} args
   * @returns {Result}
   */
  runInAsyncScope(f, receiver, ...args) {
    const outer = running;
    running = this.#identity;
    try {
      return within(this.#scope, () => Reflect.apply(f, receiver, args));
    } finally {
      running = outer;
    }
  }

  /**
   * @param {(...args: never[]) => unknown} f
   * @param {unknown} [receiver] by default, that of each call
   */
  bind(f, receiver) {
    checkFunction(f, 'fn');
    const resource = this;
    /**
     * @this {unknown}
     * @param {unknown[]} args
     */
    function bound(...args) { return resource.runInAsyncScope(f, receiver === undefined ? this : receiver, ...args); }
    return Object.defineProperty(bound, 'length', { value: f.length });
  }

  /**
   * @param {(...args: never[]) => unknown} f
   * @param {string} [type]
   * @param {unknown} [receiver]
   */
  static bind(f, type, receiver) {
    checkFunction(f, 'fn');
    return new AsyncResource(type || f.name || 'bound-anonymous-fn').bind(f, receiver);
  }
}

class AsyncLocalStorage {
  #key = {}; // disable replaces it, which hides every store so far
  #defaultValue;
  #name;

  /** @param {{ defaultValue?: unknown, name?: string }} [options] */
  constructor(options = {}) {
    checkObject(options, 'options');
    this.#defaultValue = options.defaultValue;
    this.#name = options.name === undefined ? '' : `${options.name}`;
  }

  get name() { return this.#name; }

  getStore() {
    const stores = binding.stores();
    return stores?.has(this.#key) ? stores.get(this.#key) : this.#defaultValue;
  }

  /** @param {unknown} store */
  enterWith(store) { binding.setStores(new Map(binding.stores()).set(this.#key, store)); }

  disable() { this.#key = {}; }

  /**
   * @param {unknown} store
   * @param {Function} f
   * @param {unknown[]} args
   * @returns {unknown}
   */
  run(store, f, ...args) {
    const outer = binding.scope();
    const key = this.#key;
    const earlier = this.getStore();
    this.enterWith(store);
    const entered = binding.stores();
    try {
      return Reflect.apply(f, null, args);
    } finally {
      const left = binding.stores();
      binding.restore(outer);
      // What f entered in other storages outlives this call.
      if (left !== entered) binding.setStores(new Map(left).set(key, earlier));
    }
  }

  /**
   * @param {Function} f
   * @param {unknown[]} args
   */
  exit(f, ...args) { return this.run(undefined, f, ...args); }

  /** @param {(...args: never[]) => unknown} f */
  static bind(f) { return AsyncResource.bind(f); }

  static snapshot() {
    const scope = binding.scope();
    return (/** @type {Function} */ f, /** @type {unknown[]} */ ...args) => within(scope, () => f(...args));
  }
}

const members = {
  AsyncLocalStorage,
  AsyncResource,
  executionAsyncId: () => running.id,
  triggerAsyncId: () => running.trigger,
};

module.exports = lack(members, 'async_hooks', ['createHook', 'executionAsyncResource']);
