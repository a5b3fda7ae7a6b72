// Hashes and ciphers are streams, but are seldom used as such. This base class neither loads
// the stream module nor sets up an instance's state until something asks for them.

const streamOptions = Symbol('streamOptions');

/**
 * @this {{ [streamOptions]: unknown }}
 * @param {unknown} options
 */
function Base(options) {
  Object.defineProperty(this, streamOptions, { value: options });
}

function adoptTransform() {
  const { prototype } = require('../stream/index.js').Transform;
  Object.setPrototypeOf(Base.prototype, prototype);
  return prototype;
}

Object.setPrototypeOf(Base.prototype, new Proxy({}, {
  get: (_, name, receiver) => Reflect.get(adoptTransform(), name, receiver),
  has: (_, name) => name in adoptTransform(),
  getPrototypeOf: adoptTransform,
}));

for (const name of ['_readableState', '_writableState']) {
  Object.defineProperty(Base.prototype, name, {
    get() {
      if (!Object.hasOwn(this, streamOptions)) return undefined;
      adoptTransform();
      Reflect.apply(require('../stream/index.js').Transform, this, [this[streamOptions]]);
      return this[name];
    },
    set(value) { Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true }); },
    configurable: true,
  });
}

/** @type {new (options: unknown) => { push(chunk: unknown): boolean }} */
const LazyTransform = /** @type {never} */ (Base);

module.exports = { LazyTransform };
