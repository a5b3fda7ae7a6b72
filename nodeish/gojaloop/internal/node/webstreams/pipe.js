// ReadableStream's pipeTo.
const { WriteLock } = require('./sink.js');
const { Lock } = require('./source.js');
const { ignore, invalidState } = require('./support.js');

/**
 * @param {import('./source.js').Source} source
 * @param {import('./sink.js').Sink} sink
 * @param {{ preventAbort: unknown, preventCancel: unknown, preventClose: unknown, signal?: import('../events/abort.js').AbortSignal }} options
 * @returns {Promise<void>}
 */
function pipe(source, sink, { preventAbort, preventCancel, preventClose, signal }) {
  const reader = new Lock(source);
  const writer = new WriteLock(sink);
  /** @type {PromiseWithResolvers<void>} */
  const outcome = Promise.withResolvers();
  let stopping = false;
  let stopHeeding = ignore;
  /** @type {Promise<unknown>} */
  let lastWrite = Promise.resolve();
  source.disturbed = true;

  /**
   * Lets the chunks that have been read be written, runs the action, and ends the pipe.
   * @param {() => unknown} action
   * @param {[unknown] | []} failure
   */
  async function stop(action, ...failure) {
    if (stopping) return;
    stopping = true;
    for (let awaited; sink.isOpen && awaited !== lastWrite;) await (awaited = lastWrite);
    try {
      await action();
    } catch (error) {
      failure = [error];
    }
    writer.release();
    reader.release();
    stopHeeding();
    if (failure.length > 0) outcome.reject(failure[0]);
    else outcome.resolve();
  }

  /** @param {unknown} error */
  const sourceFailed = (error) => stop(() => preventAbort || sink.abort(error), error);
  /** @param {unknown} error */
  const sinkFailed = (error) => stop(() => preventCancel || source.cancel(error), error);
  const sourceClosed = () => stop(() => {
    if (preventClose || (sink.isClosing && sink.state !== 'errored')) return undefined;
    return sink.state === 'errored' ? Promise.reject(sink.storedError) : sink.close();
  });
  const aborted = () => stop(() => Promise.all([
    !preventAbort && sink.state === 'writable' && sink.abort(signal?.reason),
    !preventCancel && source.state === 'readable' && source.cancel(signal?.reason),
  ]), signal?.reason);

  /** @type {import('./source.js').Request} */
  const request = {
    chunk(chunk) {
      // A source's enqueue must not run the sink's write before it returns.
      const written = Promise.resolve().then(() => {
        const writing = writer.sink?.write(chunk);
        next();
        return writing;
      });
      lastWrite = written.catch(ignore);
    },
    close: ignore,
    error: ignore,
  };
  function next() {
    if (stopping || !sink.isOpen) return;
    if (sink.backpressure) writer.ready.promise.then(next, ignore);
    else source.read(request);
  }

  if (signal?.aborted) aborted();
  else if (signal) stopHeeding = require('../events/sources.js').addAbortListener(signal, aborted)[Symbol.dispose];
  if (source.state === 'errored') sourceFailed(source.storedError);
  if (sink.state === 'errored') sinkFailed(sink.storedError);
  if (source.state === 'closed') sourceClosed();
  if (sink.isClosing) sinkFailed(invalidState('Destination WritableStream is closed'));
  reader.closed.promise.then(sourceClosed, sourceFailed);
  writer.closed.promise.catch(sinkFailed);
  Promise.resolve().then(next);
  return outcome.promise;
}

module.exports = { pipe };
