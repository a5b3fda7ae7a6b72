// Readable.from.
const { iteratorOf } = require('./generator.js');
const { combine } = require('./lifecycle.js');
const { has, isIterable } = require('./status.js');
const { bufferClass, errors, nextTick, streamError } = require('./support.js');

/**
 * @template {import('./types.js').Readable} Stream
 * @param {new (options: import('./types.js').Options) => Stream} Class
 * @param {unknown} source
 * @param {import('./types.js').Options} [options]
 * @returns {Stream}
 */
function from(Class, source, options) {
  if (typeof source === 'string' || source instanceof bufferClass()) {
    const whole = new Class({ objectMode: true, ...options, read() { for (const chunk of [source, null]) whole.push(chunk); } });
    return whole;
  }
  if (!isIterable(source)) throw errors().invalidType('iterable', 'Iterable', source);
  const iterator = iteratorOf(source);
  const stream = new Class({ objectMode: true, highWaterMark: 1, ...options });
  let pumping = false;

  // It awaits only what is a promise, so that a plain iterable is read at once.
  async function pump() {
    pumping = true;
    try {
      for (let wanted = true; wanted;) {
        const next = iterator.next();
        const { done, value } = has(next, 'then') ? await next : /** @type {IteratorResult<unknown>} */ (next);
        if (done) {
          stream.push(null);
          return;
        }
        const chunk = has(value, 'then') ? await value : value;
        if (chunk === null) throw streamError('ERR_STREAM_NULL_VALUES');
        wanted = stream.push(chunk);
      }
      pumping = false;
    } catch (error) {
      stream.destroy(error);
    }
  }

  /** @param {unknown} error */
  async function close(error) {
    if (error !== null && error !== undefined && iterator.throw) {
      const { done, value } = await iterator.throw(error);
      await value;
      if (done) return;
    }
    if (iterator.return) await (await iterator.return()).value;
  }

  const destroy = stream._destroy;
  stream._read = () => { if (!pumping) pump(); };
  stream._destroy = (reason, done) => destroy.call(stream, reason, (own) => {
    const error = own || reason;
    close(error).then(() => nextTick(done, error), (later) => nextTick(done, own === reason ? later || error : combine(later, error)));
  });
  return stream;
}

module.exports = { from };
