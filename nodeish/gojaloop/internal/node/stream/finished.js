// stream.finished, which tells when a stream of any origin has ended, failed or closed early.
const { checkFunction, checkObject, checkSignal } = require('../errors/checks.js');
const { hasEnded, hasFinished, hasReadableSide, hasWritableSide, isNodeStream, isReadable, isRequest, isWritable, webStatusOf } = require('./status.js');
const { abortError, errors, ignore, nextTick, streamError } = require('./support.js');

/** @typedef {import('./types.js').Foreign} Foreign */
/** @typedef {import('./types.js').Callback} Callback */
/** @typedef {{ readable?: boolean, writable?: boolean, error?: boolean, signal?: import('./types.js').Signal }} Options */

/** @param {unknown} stream */
function checkStream(stream) {
  if (!isNodeStream(stream) && !webStatusOf(stream)?.closed) throw errors().invalidType('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
}

/**
 * Returns the function that removes the listeners. report may be called more than once.
 * @param {Foreign} stream
 * @param {Options} options
 * @param {Callback} report
 */
function watch(stream, options, report) {
  const { _readableState: reading, _writableState: writing } = stream;
  const state = writing ?? reading;
  const readable = options.readable ?? hasReadableSide(stream);
  const writable = options.writable ?? hasWritableSide(stream);
  let ended = hasEnded(stream, true);
  let finished = hasFinished(stream, true);
  // If 'close' is sure to follow the events that are asked about, it is the moment to report.
  let awaitsClose = Boolean(state?.autoDestroy && state.emitClose && state.closed === false) &&
    readable === hasReadableSide(stream) && writable === hasWritableSide(stream);

  /**
   * @param {boolean | undefined} otherIsOpen
   * @param {boolean | null} otherIsDone
   */
  function onSideDone(otherIsOpen, otherIsDone) {
    if (stream.destroyed) awaitsClose = false; // a destroy of the stream's own may never emit it
    if (otherIsDone && !(awaitsClose && !otherIsOpen)) report();
  }
  const onFinish = () => {
    finished = true;
    onSideDone(stream.readable && !readable, !readable || ended);
  };
  const onEnd = () => {
    ended = true;
    onSideDone(stream.writable && !writable, !writable || finished);
  };
  const recordedError = () => [writing?.errored, reading?.errored].find((error) => error && error !== true);
  const onClose = () => {
    const cutShort = (readable && !ended && hasReadableSide(stream) && stream.pause && !hasEnded(stream, true)) || (writable && !finished && !hasFinished(stream, true));
    const error = recordedError() ?? (cutShort && streamError('ERR_STREAM_PREMATURE_CLOSE'));
    if (error) report(error);
    else report();
  };

  /** @type {[Foreign, string, Function][]} */
  const added = [];
  /** @type {(name: string, listener: Function, emitter?: Foreign) => void} */
  const listen = (name, listener, emitter = stream) => {
    added.push([emitter, name, listener]);
    emitter.on(name, listener);
  };
  if (isRequest(stream)) {
    listen('complete', onFinish);
    if (!awaitsClose) listen('abort', onClose);
    if (stream.req) listen('finish', onFinish, stream.req);
    else listen('request', () => listen('finish', onFinish, stream.req));
  } else if (writable && !writing) {
    for (const name of ['end', 'close']) listen(name, () => { if (!stream.writable) onFinish(); });
  }
  if (!awaitsClose && typeof stream.aborted === 'boolean') listen('aborted', onClose);
  listen('end', onEnd);
  listen('finish', onFinish);
  if (options.error !== false) listen('error', report);
  listen('close', onClose);

  // The events may all lie in the past.
  const nothingLeft = () =>
    (!readable && (!awaitsClose || isReadable(stream)) && (finished || isWritable(stream) === false) && !writing?.pendingcb) ||
    (!writable && (!awaitsClose || isWritable(stream)) && (ended || isReadable(stream) === false)) ||
    (reading && stream.req && stream.aborted);
  if (writing?.closed || reading?.closed || (!state && stream.closed === true)) nextTick(onClose);
  else if (writing?.errorEmitted || reading?.errorEmitted ? !awaitsClose : nothingLeft()) {
    nextTick(() => (recordedError() ? report(recordedError()) : report()));
  }
  return () => { for (const [emitter, name, listener] of added) emitter.removeListener(name, listener); };
}

/**
 * Returns the function that removes the listeners.
 * @param {unknown} stream
 * @param {[Callback] | [Options | null | undefined, Callback]} rest
 * @returns {() => void}
 */
function finished(stream, ...rest) {
  const options = /** @type {Options} */ (rest.length === 1 ? {} : rest[0] ?? {});
  const given = rest.length === 1 ? rest[0] : rest[1];
  checkObject(options, 'options');
  checkFunction(given, 'callback');
  const { signal } = options;
  checkSignal(signal, 'options.signal');
  checkStream(stream);

  /** @type {Function | null} */
  let callback = require('../async_hooks/index.js').AsyncResource.bind(given);
  let stopHeeding = ignore;
  /** @param {unknown[]} outcome */
  const report = (...outcome) => {
    const pending = callback;
    callback = null;
    stopHeeding();
    pending?.apply(stream, outcome);
  };
  let stopWatching = ignore;
  if (isNodeStream(stream)) stopWatching = watch(stream, options, report);
  else webStatusOf(stream)?.closed?.().then(() => nextTick(report), (error) => nextTick(report, error));

  const abort = () => {
    stopWatching();
    report(abortError(signal));
  };
  if (signal?.aborted) nextTick(abort);
  else if (signal) stopHeeding = require('../events/sources.js').addAbortListener(signal, abort)[Symbol.dispose];
  return () => {
    callback = null;
    stopHeeding();
    stopWatching();
  };
}

Object.defineProperty(finished, Symbol.for('nodejs.util.promisify.custom'), { enumerable: true, get: () => require('./promises.js').finished });

module.exports = { checkStream, finished };
