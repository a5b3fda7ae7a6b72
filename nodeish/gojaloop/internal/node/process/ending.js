// How a script ends: the exit code, and the hooks through which the runtime emits the events of process.
const { checkInteger } = require('../errors/checks.js');
const binding = require('./binding');
const { process } = require('./object.js');

/** @type {{ capture: Function | null }} */
const uncaught = { capture: null };
/** @type {number | undefined} */
let exitCode;
let crashed = false;
/** @type {WeakSet<object>} */
const neverReported = new WeakSet();

const getExitCode = () => exitCode;

/** @param {unknown} code */
function setExitCode(code) {
  const number = typeof code === 'string' && code !== '' && !Number.isNaN(Number(code)) ? Number(code) : code ?? undefined;
  if (number !== undefined) checkInteger(number, 'code');
  exitCode = number === undefined ? undefined : number | 0;
  binding.setExitCode(exitCode ?? Number(crashed));
}

function emitExit() {
  process._exiting = true;
  process.emit('exit', exitCode ?? 0);
}

/** @param {[code?: unknown]} given */
function exit(...given) {
  if (given.length > 0) setExitCode(given[0]);
  if (!process._exiting) emitExit();
  process.reallyExit(exitCode ?? 0);
}

/** @param {number} [code] */
function reallyExit(code = 0) {
  binding.exit(code | 0);
}

const hooks = {
  /** @param {number} code */
  beforeExit(code) { process.emit('beforeExit', code); },

  /** @param {number} code */
  exit(code) {
    if (process._exiting && crashed) { // a listener threw under process.exit, whose code stands
      if (exitCode !== undefined) setExitCode(exitCode);
      return;
    }
    if (code !== (exitCode ?? 0)) setExitCode(code);
    emitExit();
  },

  /**
   * Returns whether the script has dealt with the error.
   * @param {unknown} error
   * @param {string} origin
   */
  uncaughtException(error, origin) {
    process.emit('uncaughtExceptionMonitor', error, origin);
    if (uncaught.capture !== null) Reflect.apply(uncaught.capture, undefined, [error]);
    else if (!process.emit('uncaughtException', error, origin)) crashed = true;
    return !crashed;
  },

  /**
   * Returns the error to treat as uncaught, if nobody listens.
   * @param {unknown} reason
   * @param {object} promise
   */
  unhandledRejection(reason, promise) {
    return process.emit('unhandledRejection', reason, promise) ? undefined : require('./rejection.js').errorFor(reason);
  },

  /** @param {object} promise */
  rejectionDropped(promise) { neverReported.add(promise); },

  /** @param {object} promise */
  rejectionHandled(promise) {
    if (neverReported.has(promise) || process.emit('rejectionHandled', promise)) return;
    require('./warnings.js').emitWarning('Promise rejection was handled asynchronously', 'PromiseRejectionHandledWarning');
  },
};

module.exports = { exit, getExitCode, hooks, reallyExit, setExitCode, uncaught };
