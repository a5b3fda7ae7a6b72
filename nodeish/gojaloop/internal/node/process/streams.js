// Makes process.stdin, stdout and stderr.
const binding = require('./binding');
const { process } = require('./object.js');

const input = () => (binding.isTerminal(0) ? new (require('../tty/read_stream.js').ReadStream)(0) : new (require('./input.js').Input)(0));

/** @param {1 | 2} fd */
function terminalOutput(fd) {
  const stream = new (require('../tty/write_stream.js').WriteStream)(fd);
  if (binding.maySignal()) process.on('SIGWINCH', () => stream._refreshSize());
  return stream;
}

/** @param {1 | 2} fd */
function output(fd) {
  const stream = binding.isTerminal(fd) ? terminalOutput(fd) : new (require('./output.js').Output)(fd);
  return Object.assign(stream, {
    _isStdio: true,
    destroySoon: stream.destroy,
    /**
     * A standard stream emits its events when it ends or fails, but never closes.
     * @param {Error | null} error
     * @param {(error?: Error | null) => void} done
     */
    _destroy(error, done) {
      done(error);
      stream._undestroy();
    },
  });
}

module.exports = { input, output };
