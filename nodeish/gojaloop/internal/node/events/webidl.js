// What gives a class the look of a web interface.

/**
 * Makes the members enumerable, and sets the tag and the constants.
 * @param {{ name: string, prototype: object }} Class
 * @param {Record<string, number>} [constants]
 */
function asInterface(Class, constants = {}) {
  const { prototype } = Class;
  for (const name of Object.getOwnPropertyNames(prototype)) {
    if (name !== 'constructor') Object.defineProperty(prototype, name, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
  for (const [name, value] of Object.entries(constants)) {
    for (const owner of [Class, prototype]) Object.defineProperty(owner, name, { value, enumerable: true });
  }
}

/**
 * Has util.inspect show an instance as its class's name and the given fields.
 * @param {{ prototype: object }} Class
 * @param {readonly string[]} fields
 */
function inspectsAs(Class, fields) {
  /**
   * @this {Record<string, unknown>}
   * @param {number} depth
   * @param {object} options
   * @param {(value: unknown, options: object) => string} inspect
   */
  function value(depth, options, inspect) {
    const { name } = this.constructor;
    if (depth < 0) return name === 'AbortSignal' ? `[${name}]` : name;
    return `${name} ${inspect(Object.fromEntries(fields.map((field) => [field, this[field]])), { ...options, depth })}`;
  }
  Object.defineProperty(Class.prototype, Symbol.for('nodejs.util.inspect.custom'), { value, writable: true, configurable: true });
}

module.exports = { asInterface, inspectsAs };
