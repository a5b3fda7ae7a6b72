// Stream, the ancestor of all streams.
const EventEmitter = require('../events/index.js');
const { define, derive } = require('./support.js');

const Stream = /** @type {typeof import('./types.js').Stream} */ (derive(
  /** @type {(this: object, options: unknown) => void} */
  function Stream(options) { Reflect.apply(EventEmitter, this, [options]); },
  EventEmitter,
));

define(Stream.prototype, {
  pipe(target, options) {
    require('./legacy.js').pipe(this, Object(target), options);
    return target;
  },
});

module.exports = { Stream };
