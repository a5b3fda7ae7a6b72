// An emitter whose listeners run in the context in which it was made.
const { AsyncResource } = require('../async_hooks/index.js');
const { checkString } = require('../errors/checks.js');
const { EventEmitter } = require('./emitter.js');

class EventEmitterAsyncResource extends EventEmitter {
  #resource;

  /** @param {string | { name?: string, captureRejections?: boolean, triggerAsyncId?: number }} [given] */
  constructor(given) {
    const options = typeof given === 'string' ? { name: given } : given ?? {};
    if (new.target === EventEmitterAsyncResource) checkString(options.name, 'options.name');
    super(options);
    this.#resource = Object.assign(new AsyncResource(options.name || new.target.name, options), { eventEmitter: this });
  }

  get asyncResource() { return this.#resource; }
  get asyncId() { return this.#resource.asyncId(); }
  get triggerAsyncId() { return this.#resource.triggerAsyncId(); }
  emitDestroy() { this.#resource.emitDestroy(); }

  /**
   * @param {string | symbol} name
   * @param {unknown[]} args
   */
  emit(name, ...args) { return this.#resource.runInAsyncScope(() => super.emit(name, ...args)); }
}

module.exports = { EventEmitterAsyncResource };
