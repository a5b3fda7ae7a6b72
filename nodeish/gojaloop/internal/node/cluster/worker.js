// cluster.Worker. Its disconnect and destroy differ between the primary and a worker, which add them.
const { EventEmitter } = require('../events/emitter.js');

/** @typedef {import('./types').Worker} Instance */

/**
 * @this {Instance}
 * @param {Partial<Instance> | null} [options]
 * @returns {unknown}
 */
function Worker(options) {
  if (!Object.prototype.isPrototypeOf.call(Worker.prototype, this)) return Reflect.construct(Worker, [options]);
  Reflect.apply(EventEmitter, this, []);
  const { id = 0, state, process } = options ?? {};
  Object.assign(this, { exitedAfterDisconnect: undefined, state: state || 'none', id: id | 0 }, process && { process });
  for (const name of ['error', 'message']) process?.on(name, (/** @type {unknown[]} */ ...args) => this.emit(name, ...args));
  return undefined;
}
Object.setPrototypeOf(Worker.prototype, EventEmitter.prototype);
Object.setPrototypeOf(Worker, EventEmitter);

/** @satisfies {ThisType<Instance> & Record<string, Function>} */
const methods = {
  /** @param {string | number} [signal] */
  kill(signal) { this.destroy(signal); },
  /** @param {unknown[]} args */
  send(...args) { return this.process.send?.(...args); },
  isConnected() { return Boolean(this.process.connected); },
  isDead() { return (this.process.exitCode ?? this.process.signalCode ?? null) !== null; },
};
Object.assign(Worker.prototype, methods);

/** @type {(options: Partial<Instance>) => Instance} */
const newWorker = (options) => Reflect.construct(Worker, [options]);

/**
 * Returns the module, with the members that it has on both sides.
 * @param {boolean} isPrimary
 * @returns {import('./types').Emitter}
 */
const newCluster = (isPrimary) => Object.assign(Reflect.construct(EventEmitter, []), { isWorker: !isPrimary, isMaster: isPrimary, isPrimary, Worker });

module.exports = { Worker, newWorker, newCluster };
