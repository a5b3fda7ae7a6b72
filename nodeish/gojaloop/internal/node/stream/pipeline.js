// stream.pipeline. A stage is a stream of Node or of the web, a function, or at the start an iterable.
const { checkFunction, checkSignal } = require('../errors/checks.js');
const { finished } = require('./finished.js');
const { hasEnded, hasReadableSide, isIterable, isNodeStream, isReadable, tearDown, webStatusOf } = require('./status.js');
const { abortError, errors, ignore, nextTick, streamError } = require('./support.js');

/** @typedef {import('./types.js').Foreign} Foreign */
/** @typedef {import('./types.js').Callback} Callback */
/** @typedef {(error: unknown, value?: unknown) => void} Outcome */
/** @typedef {Iterable<unknown> | AsyncIterable<unknown>} Source */

/** @type {(error: unknown) => boolean} */
const isPremature = (error) => Object(error).code === 'ERR_STREAM_PREMATURE_CLOSE';

/** @type {(expected: string, name: string, value: unknown) => Error} */
const invalidReturn = (expected, name, value) => errors().codedError(TypeError, 'ERR_INVALID_RETURN_VALUE',
  `Expected ${expected} to be returned from the "${name}" function but got ${errors().received(value)}.`);

/** @type {(stage: unknown) => unknown} */
const outputOf = (stage) => (webStatusOf(stage)?.kind === 'transform' ? Object(stage).readable : stage);

/** @type {(stage: unknown) => Source} */
function iterableOf(stage) {
  const output = outputOf(stage);
  if (isIterable(output)) return output;
  if (hasReadableSide(output)) return require('./iterator.js').iterate(Object(output), true);
  throw errors().invalidType('val', ['Readable', 'Iterable', 'AsyncIterable', 'ReadableStream', 'TransformStream'], output);
}

/**
 * @param {Source} source
 * @param {Foreign} target
 * @param {boolean} end
 */
async function copyToNode(source, target, end) {
  let wake = ignore;
  /** @type {unknown} */
  let failure;
  /** @type {Callback} */
  const onProgress = (error) => {
    failure ||= error;
    wake();
  };
  const progress = async () => {
    if (!failure) await new Promise((resolve) => { wake = () => resolve(undefined); });
    if (failure) throw failure;
  };
  target.on('drain', onProgress);
  const stopWatching = finished(target, { readable: false }, onProgress);
  try {
    if (target.writableNeedDrain) await progress();
    await require('./generator.js').forAwait(source, (chunk) => (target.write?.(chunk) ? undefined : progress()));
    if (!end) return;
    const done = progress();
    target.end?.();
    await done;
  } catch (error) {
    throw require('./lifecycle.js').combine(failure, error);
  } finally {
    stopWatching();
    target.removeListener('drain', onProgress);
  }
}

/**
 * @param {Source} source
 * @param {unknown} target
 * @param {boolean} end
 */
async function copyToWeb(source, target, end) {
  const writer = (Object(target).writable ?? target).getWriter();
  try {
    await require('./generator.js').forAwait(source, async (chunk) => {
      await writer.ready;
      writer.write(chunk).catch(ignore); // ready and close report it
    });
    await writer.ready;
    if (end) await writer.close();
  } catch (error) {
    await writer.abort(error);
    throw error;
  }
}

class Pipeline {
  /** How many links between stages are still at work. */
  #busy = 0;
  /** @type {unknown} */
  #error;
  /** @type {unknown} */
  #value;
  /** @type {Callback[]} */
  #destroyers = [];
  /**
   * Removes the listeners from a last stream that the caller will go on to read.
   * @type {(() => void)[]}
   */
  #cleanups = [];
  /** @type {import('../events/abort.js').AbortController | undefined} */
  #controller;
  #stopHeeding = ignore;
  #callback;

  /**
   * @param {import('./types.js').Signal | undefined} signal
   * @param {Outcome} callback
   */
  constructor(signal, callback) {
    this.#callback = callback;
    if (signal) this.#stopHeeding = require('../events/sources.js').addAbortListener(signal, () => this.#stop(abortError(signal)))[Symbol.dispose];
  }

  /**
   * Keeps the error that tells most, and destroys the streams that have not finished.
   * @param {unknown} error
   */
  #stop(error) {
    const isEcho = isPremature(this.#error) || (Object(this.#error).name === 'AbortError' && !isPremature(error));
    if (error && (!this.#error || isEcho)) this.#error = error;
    for (const destroy of this.#destroyers.splice(0)) destroy(this.#error);
    this.#stopHeeding();
    this.#controller?.abort();
  }

  /** @returns {Callback} the function that reports the end of a new piece of work */
  #work() {
    this.#busy++;
    return (error) => {
      const isLast = --this.#busy === 0;
      if (error || isLast) this.#stop(error);
      if (!isLast) return;
      if (!this.#error) for (const cleanup of this.#cleanups) cleanup();
      nextTick(this.#callback, this.#error, this.#value);
    };
  }

  /** @param {Promise<void>} copying */
  #follow(copying) {
    const done = this.#work();
    copying.then(() => done(), done);
  }

  /**
   * @param {Foreign} stream
   * @param {{ readable: boolean, writable: boolean }} sides those that the pipeline uses
   * @param {boolean} owned whether the pipeline may destroy the stream
   */
  watch(stream, sides, owned) {
    const handedOn = !sides.readable && isReadable(stream);
    if (owned) {
      let done = false;
      stream.on('close', () => { done = true; });
      const stopWatching = finished(stream, sides, (error) => { done = !error; });
      this.#destroyers.push((error) => { if (!done) tearDown(stream, error || streamError('ERR_STREAM_DESTROYED', 'pipe')); });
      if (handedOn) this.#cleanups.push(stopWatching);
    }
    /** @type {Callback} */
    const onError = (error) => { if (error && Object(error).name !== 'AbortError' && !isPremature(error)) this.#stop(error); };
    stream.on('error', onError);
    if (handedOn) this.#cleanups.push(() => stream.removeListener('error', onError));
  }

  /**
   * @param {Function} stage
   * @param {unknown[]} input
   * @returns {unknown}
   */
  call(stage, ...input) {
    this.#controller ??= new (require('../events/abort.js').AbortController)();
    return stage(...input, { signal: this.#controller.signal });
  }

  /**
   * Turns what the last function returned into the stream that pipeline returns.
   * @param {unknown} result
   * @param {boolean} end
   */
  conclude(result, end) {
    const output = new (require('./transform.js').PassThrough)({ objectMode: true });
    const { then } = Object(result);
    if (typeof then === 'function') {
      const done = this.#work();
      then.call(result, (/** @type {unknown} */ value) => {
        this.#value = value;
        if (value !== null && value !== undefined) output.write(value);
        if (end) output.end();
        done();
      }, (/** @type {unknown} */ error) => {
        output.destroy(error);
        done(error);
      });
    } else if (isAsyncSource(result)) {
      this.#follow(copyToNode(iterableOf(result), output, end));
    } else {
      throw invalidReturn('AsyncIterable or Promise', 'destination', result);
    }
    output.on('error', ignore); // the callback gets it
    this.#cleanups.push(() => output.off('error', ignore));
    this.#destroyers.push((error) => { if (error) output.destroy(error); });
    return output;
  }

  /**
   * @param {unknown} source
   * @param {unknown} target
   * @param {boolean} end
   * @param {boolean} isLast
   */
  link(source, target, end, isLast) {
    if (!isNodeStream(target)) return this.#follow(copyToWeb(iterableOf(source), target, end));
    if (!hasReadableSide(source)) return this.#follow(copyToNode(iterableOf(source), target, end));
    const from = /** @type {import('./types.js').Readable} */ (source);
    const [sourceDone, targetDone] = [this.#work(), this.#work()];
    let ended = false;
    target.on('close', () => { if (!ended && end) this.#stop(streamError('ERR_STREAM_PREMATURE_CLOSE')); });
    from.pipe(target, { end: false });
    const onEnd = () => {
      ended = true;
      target.end?.();
    };
    if (end && hasEnded(from)) nextTick(onEnd);
    else if (end) from.once('end', onEnd);
    finished(from, { readable: true, writable: false }, (error) => {
      const state = from._readableState;
      // A stream that was destroyed after its last push still gives out what it holds.
      if (isPremature(error) && state?.ended && !state.errored && !state.errorEmitted) from.once('end', sourceDone).once('error', sourceDone);
      else sourceDone(error);
    });
    if (!end) return targetDone();
    const stopWatching = finished(target, { readable: false, writable: true }, targetDone);
    if (isLast && isReadable(target)) this.#cleanups.push(stopWatching);
    return undefined;
  }
}

/** @param {unknown} value */
const isAsyncSource = (value) => typeof Object(outputOf(value))[Symbol.asyncIterator] === 'function';

/**
 * @param {unknown[]} given
 * @param {{ signal?: import('./types.js').Signal, end?: boolean }} options
 * @param {Outcome} callback
 * @returns {unknown} the last stream
 */
function connect(given, options, callback) {
  const stages = given.length === 1 && Array.isArray(given[0]) ? given[0] : given;
  if (stages.length < 2) throw errors().missingArguments('streams');
  checkSignal(options.signal, 'options.signal');
  const line = new Pipeline(options.signal, callback);
  /** @type {unknown} */
  let previous;
  stages.forEach((stage, index) => {
    const isLast = index === stages.length - 1;
    const end = !isLast || options.end !== false;
    if (isNodeStream(stage)) {
      const next = stages[index + 1];
      if (isNodeStream(next) && (next.closed || next.destroyed)) throw streamError('ERR_STREAM_UNABLE_TO_PIPE');
      line.watch(stage, { readable: !isLast, writable: index > 0 }, end);
    }
    if (typeof stage === 'function' && index === 0) {
      previous = line.call(stage);
      if (!isIterable(previous)) throw invalidReturn('Iterable, AsyncIterable or Stream', 'source', previous);
    } else if (typeof stage === 'function') {
      previous = line.call(stage, iterableOf(previous));
      if (isLast) previous = line.conclude(previous, end);
      else if (!isAsyncSource(previous)) throw invalidReturn('AsyncIterable', `transform[${index - 1}]`, previous);
    } else if (index === 0 ? isIterable(outputOf(stage)) || hasReadableSide(stage) : isNodeStream(stage) || webStatusOf(stage)) {
      if (index > 0) line.link(previous, stage, end, isLast);
      previous = stage;
    } else {
      previous = require('./duplex_from.js').duplexFrom(stage, 'body');
    }
  });
  return previous;
}

/** @param {unknown[]} stages which the callback follows */
function pipeline(...stages) {
  const callback = stages.pop();
  checkFunction(callback, 'streams[stream.length - 1]');
  return connect(stages, {}, /** @type {Outcome} */ (callback));
}

Object.defineProperty(pipeline, Symbol.for('nodejs.util.promisify.custom'), { enumerable: true, get: () => require('./promises.js').pipeline });

module.exports = { connect, invalidReturn, pipeline };
