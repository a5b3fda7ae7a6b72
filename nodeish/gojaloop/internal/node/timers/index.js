// The module timers, whose functions are globals too.
const { lazily } = require('../bootstrap/lazily.js');
const { Immediate, clearImmediate } = require('./immediate.js');
const { Timeout, clearTimer } = require('./timeout.js');

/**
 * @param {Function} callback
 * @param {number} [delay]
 * @param {unknown[]} args
 */
function setTimeout(callback, delay, ...args) {
  return new Timeout(callback, delay, args, false);
}

/**
 * @param {Function} callback
 * @param {number} [delay]
 * @param {unknown[]} args
 */
function setInterval(callback, delay, ...args) {
  return new Timeout(callback, delay, args, true);
}

/**
 * @param {Function} callback
 * @param {unknown[]} args
 */
function setImmediate(callback, ...args) {
  return new Immediate(callback, args);
}

/** @param {unknown} timer */
const clearTimeout = (timer) => clearTimer(timer);
/** @param {unknown} timer */
const clearInterval = (timer) => clearTimer(timer);

const promises = () => require('./promises.js');
const promisified = Symbol.for('nodejs.util.promisify.custom');
Object.defineProperty(setTimeout, promisified, { get: () => promises().setTimeout, enumerable: true });
Object.defineProperty(setImmediate, promisified, { get: () => promises().setImmediate, enumerable: true });

module.exports = lazily({ setTimeout, clearTimeout, setImmediate, clearImmediate, setInterval, clearInterval }, { promises });
