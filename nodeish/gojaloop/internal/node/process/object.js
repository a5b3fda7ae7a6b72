// The bare process object, which index.js fills. It is a file of its own so that the parts can reach it as they load.
const { EventEmitter } = require('../events/emitter.js');

/**
 * The members that scripts set or replace, and that the runtime then obeys.
 * @typedef {object} Switches
 * @property {boolean} _exiting
 * @property {(code?: number) => void} reallyExit
 * @property {(pid: number, signal: number) => number} _kill
 * @property {boolean} [noDeprecation]
 * @property {boolean} [throwDeprecation]
 * @property {boolean} [traceDeprecation]
 * @property {boolean} [traceProcessWarnings]
 */

const constructor = function process() {};
constructor.prototype = Object.create(EventEmitter.prototype, { constructor: { value: constructor, writable: true, configurable: true } });

/** @type {InstanceType<typeof EventEmitter> & Switches} */
const process = Object.create(constructor.prototype, { [Symbol.toStringTag]: { value: 'process', writable: true } });

module.exports = { process };
