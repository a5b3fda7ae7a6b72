// The module dns.
const { checkFunction } = require('../errors/checks.js');
const { makeModule } = require('./common.js');
const { flags, findAddresses, findNames } = require('./lookup.js');

/**
 * @param {unknown} hostname
 * @param {unknown} options
 * @param {unknown} [callback]
 */
function lookup(hostname, options, callback) {
  const isShort = typeof options === 'function';
  const done = isShort ? options : callback;
  if (!hostname || typeof hostname === 'string') checkFunction(done, 'callback');
  findAddresses(hostname, isShort ? undefined : options)((error, found) => {
    const reply = /** @type {Function} */ (done);
    if (found === undefined) reply(error);
    else if (Array.isArray(found)) reply(null, found);
    else reply(null, found.address, found.family);
  });
  return {};
}

/**
 * @param {unknown} address
 * @param {unknown} port
 * @param {unknown} callback
 */
function lookupService(address, port, callback) {
  if (arguments.length !== 3) throw require('../errors/index.js').missingArguments('address', 'port', 'callback');
  const work = findNames(address, port);
  checkFunction(callback, 'callback');
  work((error, names) => (names === undefined ? callback(error) : callback(null, names.hostname, names.service)));
  return {};
}

const resultNames = Symbol.for('nodejs.util.promisify.customArgs');
Object.defineProperty(lookup, resultNames, { value: ['address', 'family'] });
Object.defineProperty(lookupService, resultNames, { value: ['hostname', 'service'] });

const common = makeModule((work, callback) => {
  checkFunction(callback, 'callback');
  work((error, result) => (error ? callback(error) : callback(null, result)));
  return {};
});

module.exports = { ...common, ...flags, lookup, lookupService, promises: require('./promises.js') };
