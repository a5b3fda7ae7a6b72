// The errors of a datagram socket.
const { codedError } = require('../errors/index.js');

/** @typedef {import('../errors/index.js').SystemError} SystemError */

/**
 * Gives a system's error the shape of a socket's, and returns any other as it is.
 * @param {unknown} thrown
 * @param {string} syscall
 * @param {string} [address]
 * @param {number} [port]
 * @returns {Error}
 */
function describe(thrown, syscall, address, port) {
  const { errno, code } = /** @type {SystemError} */ (thrown);
  if (errno === undefined) return /** @type {Error} */ (thrown);
  const place = (address ? ` ${address}` : '') + (port ? `:${port}` : '');
  return Object.assign(new Error(`${syscall} ${code}${place}`), { errno, code, syscall }, address ? { address } : {}, port ? { port } : {});
}

/**
 * @template Result
 * @param {string} syscall
 * @param {() => Result} call of the binding
 */
function attempt(syscall, call) {
  try {
    return call();
  } catch (error) {
    throw describe(error, syscall);
  }
}

/**
 * @param {unknown} thrown
 * @param {import('./binding').Direction} direction
 */
function bufferFailure(thrown, direction) {
  const { errno, code, message: text } = /** @type {SystemError} */ (thrown);
  const syscall = `uv_${direction}_buffer_size`;
  const message = text.slice(`${code}: `.length);
  const details = { name: 'SystemError', info: { errno, code, message, syscall }, errno, syscall };
  return codedError(Error, 'ERR_SOCKET_BUFFER_SIZE', `Could not get or set buffer size: ${syscall} returned ${code} (${message})`, details);
}

module.exports = {
  describe,
  attempt,
  bufferFailure,
  badType: () => codedError(TypeError, 'ERR_SOCKET_BAD_TYPE', 'Bad socket type specified. Valid types are: udp4, udp6'),
  badBufferSize: () => codedError(TypeError, 'ERR_SOCKET_BAD_BUFFER_SIZE', 'Buffer size must be a positive integer'),
  alreadyBound: () => codedError(Error, 'ERR_SOCKET_ALREADY_BOUND', 'Socket is already bound'),
  alreadyConnected: () => codedError(Error, 'ERR_SOCKET_DGRAM_IS_CONNECTED', 'Already connected'),
  notConnected: () => codedError(Error, 'ERR_SOCKET_DGRAM_NOT_CONNECTED', 'Not connected'),
  notRunning: () => codedError(Error, 'ERR_SOCKET_DGRAM_NOT_RUNNING', 'Not running'),
  blocked: (/** @type {string} */ address) => codedError(Error, 'ERR_IP_BLOCKED', `IP(${address}) is blocked by net.BlockList`),
  outOfBounds: (/** @type {string} */ name) => codedError(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', `"${name}" is outside of buffer bounds`),
};
