// The check of a descriptor that is given to a terminal's stream.
const { codedError } = require('../errors/index.js');
const binding = require('../process/binding');

/**
 * @param {unknown} fd
 * @returns {number}
 */
function checkedTerminal(fd) {
  if (typeof fd !== 'number' || fd !== (fd | 0) || fd < 0) throw codedError(RangeError, 'ERR_INVALID_FD', `"fd" must be a positive integer: ${String(fd)}`);
  if (binding.isTerminal(fd)) return fd;
  throw codedError(Error, 'ERR_TTY_INIT_FAILED', `TTY initialization failed: descriptor ${fd} is no terminal`, { name: 'SystemError' });
}

module.exports = { checkedTerminal };
