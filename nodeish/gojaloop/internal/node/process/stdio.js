// The standard streams, and the way past them that lets a script print without loading the stream module.
const { lazily } = require('../bootstrap/lazily.js');
const binding = require('./binding');
const { process } = require('./object.js');

const names = /** @type {const} */ (['stdin', 'stdout', 'stderr']);
/** @param {0 | 1 | 2} fd */
const getterOf = (fd) => Reflect.getOwnPropertyDescriptor(process, names[fd])?.get;
/** @type {unknown[]} */
const lazyGetters = [];

/**
 * @template {object} Process
 * @param {Process} target
 */
function addStreams(target) {
  const streams = () => require('./streams.js');
  const result = lazily(target, { stdin: () => streams().input(), stdout: () => streams().output(1), stderr: () => streams().output(2) });
  lazyGetters.push(getterOf(0), getterOf(1), getterOf(2));
  return result;
}

/** @param {1 | 2} fd */
const isTouched = (fd) => getterOf(fd) !== lazyGetters[fd];

/**
 * A write that fails is repeated on the stream, which then reports it as Node's does.
 * @param {1 | 2} fd
 * @param {string} text
 */
function write(fd, text) {
  if (isTouched(fd) || binding.write(fd, text) !== null) require('../console/outputs.js').writeQuietly(Reflect.get(process, names[fd]), text);
}

/**
 * Returns the stream, unless it does not exist yet and would be no terminal.
 * @param {1 | 2} fd
 * @returns {import('../util/text.js').MaybeTerminal}
 */
const terminalOf = (fd) => (isTouched(fd) || (terminals[fd] ??= binding.isTerminal(fd)) ? Reflect.get(process, names[fd]) : {});
/** @type {Array<boolean | undefined>} */
const terminals = [];

module.exports = {
  addStreams, terminalOf,
  writeStdout: (/** @type {string} */ text) => write(1, text),
  writeStderr: (/** @type {string} */ text) => write(2, text),
};
