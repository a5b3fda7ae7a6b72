// process.env: this runtime's own copy of the variables, which holds only strings.
const binding = require('./binding');

/** @typedef {Record<string, string | undefined>} Variables */

/** @type {Variables} */
const variables = {};
const ignoresCase = binding.identity()[0] === 'win32';
/**
 * On Windows, the spelling under which each name in capitals was first set.
 * @type {Map<string, string>}
 */
const spellings = new Map();

/** @type {<Key extends string | symbol>(key: Key) => Key | string} */
const spelled = (key) => (ignoresCase && typeof key === 'string' ? spellings.get(key.toUpperCase()) ?? key : key);

/**
 * @param {string} name
 * @param {string} value
 */
function store(name, value) {
  if (ignoresCase) spellings.set(name.toUpperCase(), spelled(name));
  Reflect.defineProperty(variables, spelled(name), { value, writable: true, enumerable: true, configurable: true });
}

/**
 * As in the system's own table, a text ends at a NUL, and a name that cannot be stored is ignored.
 * @param {Variables} _
 * @param {unknown} key
 * @param {unknown} value
 */
function set(_, key, value) {
  const [name] = `${key}`.split('\0', 1);
  const [text] = `${value}`.split('\0', 1);
  if (name !== '' && !name.includes('=')) store(name, text);
  return true;
}

/** @param {string} problem */
const badDescriptor = (problem) => require('../errors/index.js').codedError(TypeError, 'ERR_INVALID_OBJECT_DEFINE_PROPERTY', `'process.env' ${problem}`);

/** @type {ProxyHandler<Variables>} */
const traps = {
  set,
  defineProperty(target, key, descriptor) {
    if ('get' in descriptor || 'set' in descriptor) throw badDescriptor('does not accept an accessor(getter/setter) descriptor');
    if (!('value' in descriptor && descriptor.configurable && descriptor.writable && descriptor.enumerable)) {
      throw badDescriptor('only accepts a configurable, writable, and enumerable data descriptor');
    }
    return set(target, key, descriptor.value);
  },
  preventExtensions: () => false,
};
if (ignoresCase) {
  traps.get = (target, key) => Reflect.get(target, spelled(key));
  traps.has = (target, key) => Reflect.has(target, spelled(key));
  traps.getOwnPropertyDescriptor = (target, key) => Reflect.getOwnPropertyDescriptor(target, spelled(key));
  traps.deleteProperty = (target, key) => {
    const name = spelled(key);
    if (typeof key === 'string') spellings.delete(key.toUpperCase());
    return Reflect.deleteProperty(target, name);
  };
}

for (const entry of binding.environment()) {
  const equals = entry.indexOf('=', 1); // a name on Windows can start with one
  if (equals < 0) store(entry, '');
  else store(entry.slice(0, equals), entry.slice(equals + 1));
}

module.exports = { env: new Proxy(variables, traps) };
