// The module net. Its classes load at first use, since many packages want only isIP.
const { lazily } = require('../bootstrap/lazily.js');
const { checkBoolean, checkInteger } = require('../errors/checks.js');
const { defaults, isIP, normalizeArgs, shortestAttempt } = require('./support.js');

const socketClass = () => require('./socket.js').Socket;
const serverClass = () => require('./server.js').Server;

/** @param {unknown[]} args */
function connect(...args) {
  const normalized = normalizeArgs(args);
  const [options] = normalized;
  const socket = new (socketClass())(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(normalized);
}

/**
 * @param {import('./types.js').Options | Function} [options]
 * @param {Function} [listener]
 */
function createServer(options, listener) {
  return new (serverClass())(options, listener);
}

module.exports = lazily({
  _normalizeArgs: normalizeArgs,
  connect,
  createConnection: connect,
  createServer,
  isIP,
  isIPv4: (/** @type {unknown} */ text) => isIP(text) === 4,
  isIPv6: (/** @type {unknown} */ text) => isIP(text) === 6,
  getDefaultAutoSelectFamily: () => defaults.autoSelectFamily,
  getDefaultAutoSelectFamilyAttemptTimeout: () => defaults.attemptTimeout,
  /** @param {unknown} value */
  setDefaultAutoSelectFamily(value) {
    checkBoolean(value, 'value');
    defaults.autoSelectFamily = value;
  },
  /** @param {unknown} value */
  setDefaultAutoSelectFamilyAttemptTimeout(value) {
    checkInteger(value, 'value', 1, 2 ** 31 - 1);
    defaults.attemptTimeout = Math.max(value, shortestAttempt);
  },
}, {
  BlockList: () => require('./block_list.js').BlockList,
  SocketAddress: () => require('./socket_address.js').SocketAddress,
  Server: serverClass,
  Socket: socketClass,
  Stream: socketClass,
});
