// The module tty. Most of its users want only isatty, so the streams load at first use.
const { lazily } = require('../bootstrap/lazily.js');
const { isTerminal } = require('../process/binding');

/** @param {unknown} fd */
function isatty(fd) {
  return typeof fd === 'number' && fd === (fd | 0) && isTerminal(fd);
}

module.exports = lazily({ isatty }, {
  ReadStream: () => require('./read_stream.js').ReadStream,
  WriteStream: () => require('./write_stream.js').WriteStream,
});
