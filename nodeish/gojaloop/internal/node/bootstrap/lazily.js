// Properties that are made at first use.

/**
 * Gives target a property for each maker, which runs at first use. A module thus loads only what a script touches.
 * @template {object} Target
 * @template {Record<string, () => unknown>} Makers
 * @param {Target} target
 * @param {Makers} makers
 * @returns {Target & { [Name in keyof Makers]: ReturnType<Makers[Name]> }}
 */
function lazily(target, makers) {
  Object.keys(makers).forEach((name) => { // a script may have removed the iterator of arrays by now
    /** @param {unknown} value */
    const set = (value) => {
      Reflect.defineProperty(target, name, { value, writable: true });
      return value;
    };
    Object.defineProperty(target, name, { get: () => set(makers[name]()), set, enumerable: true, configurable: true });
  });
  return /** @type {never} */ (target);
}

module.exports = { lazily };
