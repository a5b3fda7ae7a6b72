// What lowered code calls: import() as a function, with import.meta and the helpers as its members.
// internal/loader/rewrite.go writes those calls.
const binding = require('./binding');
const { globalRequire } = require('./commonjs.js');
const { lazily } = require('../bootstrap/lazily.js');

const generators = () => require('./generators.js');

const helpers = lazily({
  /** @type {(value: Function, name: string) => Function} */
  named(value, name) {
    // A class may have a static member of that name.
    if (Object.getOwnPropertyDescriptor(value, 'name')?.writable === false) Object.defineProperty(value, 'name', { value: name });
    return value;
  },
  /** @type {(home: { body: Function }, get: (key: PropertyKey) => unknown, set: (key: PropertyKey, value: unknown) => void) => Function} */
  withSuper: (home, get, set) => Object.setPrototypeOf(home, new Proxy({}, {
    get: (_, key) => get(key),
    set(_, key, value) {
      set(key, value);
      return true;
    },
  })).body,
  /** @param {string} message */
  refuse(message) { throw new SyntaxError(message); },
  /**
   * An ES module sees a global require only if a script or the host has put one there.
   * @param {boolean} mayBeMissing
   */
  globalRequire(mayBeMissing) {
    const current = Reflect.get(globalThis, 'require');
    if (current !== globalRequire && current !== undefined) return current;
    if (mayBeMissing) return undefined;
    throw new ReferenceError('require is not defined in ES module scope, you can use import instead');
  },
}, {
  generate: () => generators().generate,
  asGenerator: () => generators().asGenerator,
  Await: () => generators().Await,
  delegate: () => generators().delegate,
  iterate: () => generators().iterate,
  withIndices: () => require('./indices.js').withIndices,
});

/** @type {(url: string, isMain: boolean) => object} */
function metaFor(url, isMain) {
  const meta = Object.create(null);
  if (url.startsWith('file:')) {
    const filename = binding.filePath(url);
    Object.assign(meta, { dirname: binding.dirname(filename), filename });
  }
  return Object.assign(meta, { main: isMain, resolve: (/** @type {unknown} */ specifier) => binding.resolve(`${specifier}`, url, false), url });
}

/**
 * @param {string | null} url null for the scripts that are no modules, which share one
 * @param {boolean} [isMain]
 * @returns {object}
 */
function supportFor(url, isMain = false) {
  /** @type {(specifier: unknown, options: unknown) => Promise<unknown>} */
  const load = (specifier, options) => require('./esm.js').importModule(specifier, options, url ?? binding.fileURL(binding.callerFile()));
  Object.setPrototypeOf(load, helpers);
  return url === null ? load : lazily(load, { meta: () => metaFor(url, isMain) });
}

module.exports = { supportFor };
