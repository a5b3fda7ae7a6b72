// Signals: the events of process, and process.kill.
const { codedError, invalidType } = require('../errors/index.js');
const { signals } = require('../os/constants.js');
const binding = require('./binding');
const { failureOf } = require('./failure.js');
const { process } = require('./object.js');

/** @param {string} name */
function watch(name) {
  const number = signals[name];
  if (number === undefined) return;
  const error = binding.watchSignal(name, number, () => process.emit(name, name, number));
  if (error === null) return;
  // A host that has set no permissions may run scripts from before there were any, whose listeners were simply never called.
  if (error.code === 'ERR_ACCESS_DENIED' && binding.hasDefaultGrants()) warnOnce(error);
  else throw failureOf(error, 'uv_signal_start');
}

let warned = false;
/** @param {Error} error */
function warnOnce(error) {
  if (!warned) require('./warnings.js').emitWarning(`No signal will arrive. ${error.message}`, 'Warning', 'ERR_ACCESS_DENIED');
  warned = true;
}

/** @param {string} name */
function unwatchIfUnheard(name) {
  if (process.listenerCount(name) === 0) binding.unwatchSignal(name);
}

/**
 * Returns 0 or libuv's error number. Packages replace it to intercept signals.
 * @param {number} pid
 * @param {number} signal
 */
const _kill = (pid, signal) => binding.kill(pid | 0, signal | 0);

/**
 * @param {number} pid
 * @param {string | number} [signal]
 */
function kill(pid, signal) {
  if (pid === null || Number(pid) !== (pid | 0)) throw invalidType('pid', 'number', pid);
  const number = typeof signal === 'number' && signal === (signal | 0) ? signal : signals[signal || 'SIGTERM'];
  if (number === undefined) throw codedError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${signal}`);
  const errno = process._kill(pid, number);
  if (errno) throw failureOf(binding.systemError(errno), 'kill');
  return true;
}

module.exports = { _kill, kill, unwatchIfUnheard, watch };
