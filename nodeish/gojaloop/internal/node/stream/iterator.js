// The async iterator of a Readable.
const { finished } = require('./finished.js');
const { asyncGenerator, wait } = require('./generator.js');
const { combine } = require('./lifecycle.js');
const { tearDown } = require('./status.js');
const { ignore } = require('./support.js');

/** @typedef {import('./types.js').Readable} Readable */

/**
 * @param {Readable} stream
 * @param {boolean} destroyOnReturn
 */
function* chunksOf(stream, destroyOnReturn) {
  let wake = ignore;
  let over = false;
  /** @type {unknown} */
  let failure;
  const onReadable = () => wake();
  stream.on('readable', onReadable);
  const stopWatching = finished(stream, { writable: false }, (error) => {
    over = true;
    failure = error;
    wake();
  });
  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (failure) throw failure;
      else if (over) return;
      else yield* wait(new Promise((resolve) => { wake = () => resolve(undefined); }));
    }
  } catch (error) {
    over = true;
    failure = combine(failure, error);
    throw failure;
  } finally {
    if ((failure || destroyOnReturn) && (!over || stream._readableState.autoDestroy)) {
      tearDown(stream, null);
    } else {
      stream.off('readable', onReadable);
      stopWatching();
    }
  }
}

/**
 * @param {Readable | import('./types.js').Foreign} source which may be a stream of the first kind
 * @param {boolean} destroyOnReturn
 */
function iterate(source, destroyOnReturn) {
  const stream = typeof source.read === 'function' ? source : Reflect.get(require('./readable.js').Readable, 'wrap')(source, { objectMode: true });
  return Object.assign(asyncGenerator(chunksOf(stream, destroyOnReturn)), { stream });
}

module.exports = { iterate };
