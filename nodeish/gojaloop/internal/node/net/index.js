// The module net, of which only what needs no socket works.
const { ipVersion, lackNetwork, lackOther } = require('../absent/index.js');
const { checkBoolean, checkInteger } = require('../errors/checks.js');

const shortestAttempt = 10;
let selectsFamily = true;
let attemptTimeout = 500;

/** @param {unknown} text */
const isIP = (text) => ipVersion(`${text}`);

const net = {
  isIP,
  isIPv4: (/** @type {unknown} */ text) => isIP(text) === 4,
  isIPv6: (/** @type {unknown} */ text) => isIP(text) === 6,
  getDefaultAutoSelectFamily: () => selectsFamily,
  getDefaultAutoSelectFamilyAttemptTimeout: () => attemptTimeout,
  /** @param {unknown} value */
  setDefaultAutoSelectFamily(value) {
    checkBoolean(value, 'value');
    selectsFamily = value;
  },
  /** @param {unknown} value */
  setDefaultAutoSelectFamilyAttemptTimeout(value) {
    checkInteger(value, 'value', 1, 2 ** 31 - 1);
    attemptTimeout = Math.max(value, shortestAttempt);
  },
};
lackOther(net, 'net', 'BlockList SocketAddress');

module.exports = lackNetwork(net, 'net', 'Server Socket Stream connect createConnection createServer');
