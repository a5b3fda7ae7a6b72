// Signals' names and numbers, and the errors that come from the system.
const { codedError, invalidType } = require('../errors/index.js');
const { signals } = require('../os/constants.js');

/** @type {(number: number) => string | null} */
const signalName = (number) => Object.keys(signals).find((name) => signals[name] === number) ?? null;

/** @param {unknown} signal */
function signalNumber(signal) {
  const number = typeof signal === 'string' ? signals[signal.toUpperCase()] : Object.values(signals).find((known) => known === signal);
  if (number === undefined) throw codedError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${String(signal)}`);
  return number;
}

/** @param {import('./types').Options} options */
function killSignalOf({ killSignal }) {
  const signal = killSignal ?? 'SIGTERM';
  if (typeof signal !== 'string' && typeof signal !== 'number') throw invalidType('options.killSignal', ['string', 'number'], signal);
  return signalNumber(signal);
}

/** @type {(errno: number) => string} */
const errorName = (errno) => require('../util/misc.js').getSystemErrorName(errno);

/**
 * @param {number} errno
 * @param {string} syscall
 */
function failure(errno, syscall) {
  const code = errorName(errno);
  return Object.assign(new Error(`${syscall} ${code}`), { errno, code, syscall });
}

/**
 * @param {number} errno
 * @param {string} call
 * @param {import('./types').Launch} launch
 */
const launchFailure = (errno, call, { file, args = [] }) => Object.assign(failure(errno, `${call} ${file}`), { path: file, spawnargs: args.slice(1) });

module.exports = { signalName, signalNumber, killSignalOf, errorName, failure, launchFailure };
