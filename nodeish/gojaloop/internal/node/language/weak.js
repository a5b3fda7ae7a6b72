// WeakRef and FinalizationRegistry, on Go's collector.
const binding = require('./binding');
const { tagged } = require('./tag.js');

/** @type {(value: unknown, what: string) => asserts value is WeakKey} */
const checkWeak = (value, what) => {
  if (typeof value === 'symbol' ? Symbol.keyFor(value) !== undefined : Object(value) !== value) throw new TypeError(`Invalid ${what}: ${String(value)}`);
};

class WeakRef {
  #reference;

  /** @param {unknown} target */
  constructor(target) {
    checkWeak(target, 'WeakRef target');
    this.#reference = binding.refer(target);
  }

  deref() { return binding.dereference(this.#reference); }
}

/**
 * A function of its own, since a closure keeps the variables of the call that made it, such as the target.
 * @type {(cleanup: Function, held: unknown, ids: Set<number> | undefined, cell: { id: number }) => () => void}
 */
const cleaner = (cleanup, held, ids, cell) => () => {
  ids?.delete(cell.id);
  cleanup(held);
};

class FinalizationRegistry {
  #cleanup;
  /** @type {WeakMap<WeakKey, Set<number>>} */
  #idsByToken = new WeakMap();

  /** @param {unknown} cleanup */
  constructor(cleanup) {
    if (typeof cleanup !== 'function') throw new TypeError('FinalizationRegistry: cleanup must be callable');
    this.#cleanup = cleanup;
  }

  /** @type {(target: unknown, held: unknown, token?: unknown) => void} */
  register(target, held, token = undefined) {
    checkWeak(target, 'FinalizationRegistry target');
    if (Object.is(target, held)) throw new TypeError('FinalizationRegistry.prototype.register: target and holdings must not be same');
    let ids;
    if (token !== undefined) {
      checkWeak(token, 'unregisterToken');
      ids = this.#idsByToken.get(token) ?? new Set();
      this.#idsByToken.set(token, ids);
    }
    const cell = { id: 0 };
    cell.id = binding.watch(target, cleaner(this.#cleanup, held, ids, cell));
    ids?.add(cell.id);
  }

  /** @param {unknown} token */
  unregister(token) {
    checkWeak(token, 'unregisterToken');
    const ids = this.#idsByToken.get(token) ?? new Set();
    this.#idsByToken.delete(token);
    for (const id of ids) binding.unwatch(id);
    return ids.size > 0;
  }
}

module.exports = tagged({ WeakRef, FinalizationRegistry });
