// What an emitter seldom needs, and so loads only then.
const { checkBoolean } = require('../errors/checks.js');
const { codedError } = require('../errors/index.js');
const { captures } = require('./emitter.js');

/** @typedef {InstanceType<typeof import('./emitter.js').EventEmitter>} Emitter */

const captureRejectionSymbol = Symbol.for('nodejs.rejection');
const process = () => require('../process/index.js');

/** @type {(value: unknown, options?: { depth: number }) => string} */
const inspect = (value, options) => require('../util/inspect.js').inspect(value, options);

/**
 * @param {object} emitter
 * @param {unknown} wanted
 */
function captureRejections(emitter, wanted) {
  checkBoolean(wanted, 'options.captureRejections');
  Reflect.set(emitter, captures, wanted);
}

/**
 * Turns the rejection of what a listener returned into an error event.
 * @param {Emitter} emitter
 * @param {unknown} result
 * @param {string | symbol} name
 * @param {unknown[]} args
 */
function follow(emitter, result, name, args) {
  /** @param {unknown} reason */
  const report = (reason) => {
    const method = Reflect.get(emitter, captureRejectionSymbol);
    if (typeof method === 'function') {
      method.call(emitter, reason, name, ...args);
      return;
    }
    Reflect.set(emitter, captures, false); // or an error listener that rejects would go round for ever
    try {
      emitter.emit('error', reason);
    } finally {
      Reflect.set(emitter, captures, true);
    }
  };
  try {
    const { then } = Object(result);
    if (typeof then === 'function') then.call(result, undefined, (/** @type {unknown} */ reason) => process().nextTick(report, reason));
  } catch (error) {
    emitter.emit('error', error);
  }
}

/**
 * Returns what to throw for an error event that has no listener.
 * @param {unknown} value
 */
function unhandled(value) {
  if (value instanceof Error) return value;
  let shown;
  try {
    shown = inspect(value);
  } catch {
    shown = String(value);
  }
  return codedError(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${shown})`, { context: value });
}

/**
 * @param {object} source
 * @param {string | symbol} type
 * @param {number} count
 * @param {number} most
 */
function warnOfLeak(source, type, count, most) {
  const isEmitter = 'emit' in source;
  const message = `Possible Event${isEmitter ? 'Emitter' : 'Target'} memory leak detected. ${count} ${String(type)} listeners added to ` +
    `${inspect(source, { depth: -1 })}. MaxListeners is ${most}. Use ${isEmitter ? 'emitter' : 'events'}.setMaxListeners() to increase limit`;
  const details = { name: 'MaxListenersExceededWarning', [isEmitter ? 'emitter' : 'target']: source, type, count };
  process().emitWarning(Object.assign(new Error(message), details));
}

module.exports = { captureRejectionSymbol, captureRejections, follow, unhandled, warnOfLeak };
