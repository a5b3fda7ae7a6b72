// The module events.
const { lazily } = require('../bootstrap/lazily.js');
const { checkBoolean, checkNumber } = require('../errors/checks.js');
const { EventEmitter, captures, defaults, errorMonitor } = require('./emitter.js');

Object.defineProperties(EventEmitter, {
  defaultMaxListeners: {
    get: () => defaults.maxListeners,
    set(most) {
      checkNumber(most, 'defaultMaxListeners', 0);
      defaults.maxListeners = most;
    },
    enumerable: true,
  },
  captureRejections: {
    get: () => Reflect.get(EventEmitter.prototype, captures),
    set(wanted) {
      checkBoolean(wanted, 'EventEmitter.captureRejections');
      Reflect.set(EventEmitter.prototype, captures, wanted);
    },
    enumerable: true,
  },
});

const statics = { EventEmitter, errorMonitor, captureRejectionSymbol: Symbol.for('nodejs.rejection'), usingDomains: false };
const sources = () => require('./sources.js');

module.exports = lazily(Object.assign(EventEmitter, statics), {
  once: () => require('./waiting.js').once,
  on: () => require('./waiting.js').on,
  addAbortListener: () => sources().addAbortListener,
  getEventListeners: () => sources().getEventListeners,
  getMaxListeners: () => sources().getMaxListeners,
  setMaxListeners: () => sources().setMaxListeners,
  listenerCount: () => sources().listenerCount,
  EventEmitterAsyncResource: () => require('./resource.js').EventEmitterAsyncResource,
});
