// What the files of this folder share: errors, the forms of arguments, and the defaults.
const binding = require('./binding');

/** @typedef {import('./binding').Failure} Failure */

const errors = () => require('../errors/index.js');
const defaults = { autoSelectFamily: true, attemptTimeout: 500 };
const shortestAttempt = 10;
const normalized = Symbol('normalized');

/** @param {unknown} text */
function isIP(text) {
  const parsed = /^[^%]+(%[\w.:-]+)?$/.test(`${text}`) ? binding.parse(`${text}`) : undefined;
  if (parsed === undefined) return 0;
  return parsed[1] ? 6 : 4;
}

/**
 * @param {Failure} failure
 * @param {string} syscall
 * @param {string} [address]
 * @param {number} [port]
 */
function systemError([errno, code, text], syscall, address, port) {
  const place = (address ? ` ${address}` : '') + (port && port > 0 ? `:${port}` : '');
  const error = new Error(`${syscall} ${code}${syscall === 'listen' ? `: ${text}` : ''}${place}`);
  return Object.assign(error, { errno, code, syscall }, address === undefined ? {} : { address }, port ? { port } : {});
}

/**
 * The failure that libuv calls code.
 * @param {string} code
 * @returns {Failure}
 */
function failureOf(code) {
  const table = /** @type {Map<number, string[]>} */ (Object(require('../util/index.js')).getSystemErrorMap());
  const [errno, [, text]] = [...table].find(([, [name]]) => name === code) ?? [0, [code, code]];
  return [errno, code, text];
}

const messages = {
  ERR_INVALID_HANDLE_TYPE: 'This handle type cannot be sent',
  ERR_INVALID_FD_TYPE: 'Unsupported fd type: %s',
  ERR_INVALID_IP_ADDRESS: 'Invalid IP address: %s',
  ERR_IP_BLOCKED: 'IP(%s) is blocked by net.BlockList',
  ERR_SERVER_ALREADY_LISTEN: 'Listen method has been called more than once without closing.',
  ERR_SERVER_NOT_RUNNING: 'Server is not running.',
  ERR_SOCKET_CLOSED: 'Socket is closed',
  ERR_SOCKET_CLOSED_BEFORE_CONNECTION: 'Socket closed before the connection was established',
};

/**
 * @param {keyof typeof messages} code
 * @param {unknown} [subject]
 */
const netError = (code, subject) =>
  errors().codedError(code.startsWith('ERR_INVALID') ? TypeError : Error, code, messages[code].replace('%s', () => String(subject)));

/** @type {(value: unknown) => value is string} */
const isPath = (value) => typeof value === 'string' && !(Number(value) >= 0);

/**
 * Turns the arguments of connect or listen into options and a callback. Packages that patch
 * Socket.prototype.connect expect to be given this array.
 * @param {unknown[]} args
 * @returns {[options: import('./types.js').Options, callback: Function | null]}
 */
function normalizeArgs(args) {
  const [first, second] = args;
  if (Array.isArray(first) && normalized in first) return /** @type {never} */ (first);
  let options = {};
  if (typeof first === 'object' && first !== null) options = first;
  else if (isPath(first)) options = { path: first };
  else if (args.length > 0) options = typeof second === 'string' ? { port: first, host: second } : { port: first };
  const last = args.at(-1);
  return /** @type {never} */ (Object.assign([options, typeof last === 'function' ? last : null], { [normalized]: true }));
}

/**
 * @param {unknown} list
 * @param {string} name
 */
function checkBlockList(list, name) {
  if (!require('./block_list.js').BlockList.isBlockList(list)) throw errors().invalidType(name, 'net.BlockList', list);
}

/** @type {import('./types.js').Lookup} */
const systemLookup = (host, options, done) => Object(require('../dns/index.js')).lookup(host, options, done);

module.exports = { errors, defaults, shortestAttempt, isIP, systemError, failureOf, netError, isPath, normalizeArgs, checkBlockList, systemLookup };
