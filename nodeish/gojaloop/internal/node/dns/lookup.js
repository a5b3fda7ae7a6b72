// The look-ups of the system's resolver. Each function checks its arguments, and returns the work.
const { checkBoolean, checkNumber, checkOneOf, checkString, toPort } = require('../errors/checks.js');
const process = require('../process/index.js');
const binding = require('./binding');

const errors = () => require('../errors/index.js');

/** @typedef {{ address: string, family: number }} Address */
/** @typedef {{ family?: unknown, hints?: unknown, all?: unknown, verbatim?: unknown, order?: unknown }} Options */
/**
 * Calls done once, and never before it has returned.
 * @template Result
 * @typedef {(done: (error: Error | null, result?: Result) => void) => void} Work
 */

const flags = process.platform === 'linux' ? { ADDRCONFIG: 32, ALL: 16, V4MAPPED: 8 } : { ADDRCONFIG: 1024, ALL: 256, V4MAPPED: 2048 };
const orders = ['verbatim', 'ipv4first', 'ipv6first'];
let defaultOrder = 'verbatim';

const getDefaultResultOrder = () => defaultOrder;

/** @param {unknown} order */
function setDefaultResultOrder(order) {
  checkOneOf(order, 'dnsOrder', orders);
  defaultOrder = order;
}

/**
 * Gives a system's error the shape of a failed look-up, and returns any other as it is.
 * @param {unknown} thrown
 * @param {string} syscall
 * @param {string} hostname
 */
function describe(thrown, syscall, hostname) {
  const error = /** @type {Error & { errno?: number, code?: string }} */ (thrown);
  if (error.errno === undefined) return error;
  const code = error.code === 'EAI_NONAME' || error.code === 'EAI_NODATA' ? 'ENOTFOUND' : error.code;
  return Object.assign(new Error(`${syscall} ${code} ${hostname}`), { errno: error.errno, code, syscall, hostname });
}

/** @param {unknown} given */
function readOptions(given) {
  if (typeof given === 'number') checkOneOf(given, 'family', [0, 4, 6]);
  else if (given !== undefined && typeof given !== 'object') throw errors().invalidType('options', ['integer', 'object'], given);
  /** @type {Options} */
  const options = typeof given === 'number' ? { family: given } : given ?? {};
  const hints = options.hints ?? 0;
  checkNumber(hints, 'options.hints');
  if (hints & ~(flags.ADDRCONFIG | flags.ALL | flags.V4MAPPED)) throw errors().invalidValue('hints', hints >>> 0);
  const family = options.family === 'IPv4' ? 4 : options.family === 'IPv6' ? 6 : options.family ?? 0;
  checkOneOf(family, 'options.family', [0, 4, 6]);
  const all = options.all ?? false;
  checkBoolean(all, 'options.all');
  const verbatim = options.verbatim ?? undefined;
  if (verbatim !== undefined) checkBoolean(verbatim, 'options.verbatim');
  const order = options.order ?? (verbatim === undefined ? defaultOrder : verbatim ? 'verbatim' : 'ipv4first');
  checkOneOf(order, 'options.order', orders);
  return { hints, family, all, order };
}

/**
 * @param {unknown} hostname
 * @param {unknown} options
 * @returns {Work<Address | Address[]>}
 */
function findAddresses(hostname, options) {
  if (hostname) checkString(hostname, 'hostname');
  const { hints, family, all, order } = readOptions(options);
  return (done) => {
    if (typeof hostname !== 'string' || hostname === '') throw errors().invalidValue('hostname', hostname, 'must be a non-empty string');
    if (hostname.includes('\0')) throw errors().invalidValue('hostname', hostname, 'must be a string without null bytes');
    /** @type {(error: unknown, addresses: string[]) => void} */
    const finish = (error, addresses) => {
      if (error) return done(describe(error, 'getaddrinfo', hostname));
      const found = addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
      if (order !== 'verbatim') found.sort((a, b) => (order === 'ipv4first' ? a.family - b.family : b.family - a.family));
      return done(null, all ? found : found[0]);
    };
    if (binding.ipVersion(hostname) !== 0) {
      process.nextTick(finish, null, [hostname]);
      return;
    }
    try {
      binding.lookup(finish, hostname, family, (hints & flags.ADDRCONFIG) !== 0, (hints & flags.V4MAPPED) !== 0, (hints & flags.ALL) !== 0);
    } catch (error) {
      process.nextTick(finish, error, []);
    }
  };
}

/**
 * @param {unknown} address
 * @param {unknown} port
 * @returns {Work<{ hostname: string, service: string }>}
 */
function findNames(address, port) {
  if (typeof address !== 'string' || binding.ipVersion(address) === 0) throw errors().invalidValue('address', address);
  const number = toPort(port);
  return (done) => {
    /** @type {(error: unknown, names: string[]) => void} */
    const finish = (error, names) => (error ? done(describe(error, 'getnameinfo', address)) : done(null, { hostname: names[0], service: names[1] }));
    try {
      binding.lookupService(finish, address, number);
    } catch (error) {
      process.nextTick(finish, error, []);
    }
  };
}

module.exports = { flags, getDefaultResultOrder, setDefaultResultOrder, findAddresses, findNames };
