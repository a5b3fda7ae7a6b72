// The check of a port.

/**
 * Returns the port as a number. It may be given as text.
 * @param {unknown} port
 * @param {string} name
 * @param {boolean} allowsZero
 */
function checkPort(port, name, allowsZero) {
  const number = typeof port === 'number' || (typeof port === 'string' && port.trim() !== '') ? Number(port) : NaN;
  if (Number.isInteger(number) && number >= (allowsZero ? 0 : 1) && number < 65536) return number;
  const { codedError, received } = require('../errors/index.js');
  throw codedError(RangeError, 'ERR_SOCKET_BAD_PORT', `${name} should be ${allowsZero ? '>=' : '>'} 0 and < 65536. Received ${received(port)}.`);
}

module.exports = { checkPort };
