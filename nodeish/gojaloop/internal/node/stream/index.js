// The module stream. Each part loads at first use.
const { lazily } = require('../bootstrap/lazily.js');
const { Stream } = require('./base.js');

const status = () => require('./status.js');

module.exports = lazily(Object.assign(Stream, { Stream }), {
  Readable: () => require('./readable.js').Readable,
  Writable: () => require('./writable.js').Writable,
  Duplex: () => require('./duplex.js').Duplex,
  Transform: () => require('./transform.js').Transform,
  PassThrough: () => require('./transform.js').PassThrough,
  duplexPair: () => require('./pair.js').duplexPair,
  pipeline: () => require('./pipeline.js').pipeline,
  finished: () => require('./finished.js').finished,
  compose: () => require('./compose.js').compose,
  addAbortSignal: () => require('./abort.js').addAbortSignal,
  promises: () => require('./promises.js'),
  destroy: () => status().tearDown,
  isDestroyed: () => status().isDestroyed,
  isDisturbed: () => status().isDisturbed,
  isErrored: () => status().isErrored,
  isReadable: () => status().isReadable,
  isWritable: () => status().isWritable,
  getDefaultHighWaterMark: () => require('./state.js').getDefaultHighWaterMark,
  setDefaultHighWaterMark: () => require('./state.js').setDefaultHighWaterMark,
});
