// Questions about a stream of any origin, and how to destroy one. An answer of null means that the stream does not tell.
const { abortError, nextTick } = require('./support.js');

/** @typedef {import('./types.js').Foreign} Foreign */

/** Web streams have a method under this symbol, which lets this folder know them without loading them. */
const webStatus = Symbol.for('gojaloop.webStream');

/**
 * @typedef {object} WebStatus
 * @property {'readable' | 'writable' | 'transform'} kind
 * @property {string} [state]
 * @property {boolean} [disturbed]
 * @property {() => Promise<unknown>} [closed]
 * @property {(reason: unknown) => void} [fail]
 */

/** @type {(value: unknown) => WebStatus | undefined} */
const webStatusOf = (value) => Object(value)[webStatus]?.();

/** @type {(value: unknown, method: string) => boolean} */
const has = (value, method) => typeof Object(value)[method] === 'function';

/** @type {(value: unknown) => value is Foreign} */
const isNodeStream = (value) => Boolean(Object(value)._readableState || Object(value)._writableState) || (has(value, 'on') && (has(value, 'write') || has(value, 'pipe')));

/** @param {unknown} value */
function hasReadableSide(value) {
  const { _readableState: reading, _writableState: writing } = Object(value);
  return has(value, 'pipe') && has(value, 'on') && (!writing || (Boolean(reading) && reading.readable !== false));
}

/** @param {unknown} value */
function hasWritableSide(value) {
  const { _readableState: reading, _writableState: writing } = Object(value);
  return has(value, 'write') && has(value, 'on') && (!reading || writing?.writable !== false);
}

/** @type {(value: unknown) => value is Iterable<unknown> | AsyncIterable<unknown>} */
const isIterable = (value) => typeof Object(value)[Symbol.asyncIterator] === 'function' || typeof Object(value)[Symbol.iterator] === 'function';

/** @param {Foreign} stream */
const isRequest = (stream) => Boolean(stream.setHeader) && has(stream, 'abort');

/** @param {unknown} stream */
const isDestroyed = (stream) => (isNodeStream(stream) ? Boolean(stream.destroyed || (stream._writableState ?? stream._readableState)?.destroyed) : null);

/**
 * @param {Foreign} stream
 * @param {boolean} [orAboutTo] whether it is enough that only the event is missing
 */
function hasEnded(stream, orAboutTo) {
  const state = stream._readableState;
  if (!hasReadableSide(stream) || typeof state?.endEmitted !== 'boolean') return null;
  return !state.errored && (state.endEmitted || Boolean(orAboutTo && state.ended && state.length === 0));
}

/**
 * @param {Foreign} stream
 * @param {boolean} [orAboutTo]
 */
function hasFinished(stream, orAboutTo) {
  if (!hasWritableSide(stream)) return null;
  if (stream.writableFinished === true) return true;
  const state = stream._writableState;
  if (typeof state?.finished !== 'boolean') return null;
  return !state.errored && (state.finished || Boolean(orAboutTo && state.ended && state.length === 0));
}

/** @param {unknown} value */
function isReadable(value) {
  const web = webStatusOf(value);
  if (web?.kind === 'readable') return web.state === 'readable';
  const stream = /** @type {Foreign} */ (Object(value));
  if (typeof stream.readable !== 'boolean') return null;
  return !isDestroyed(stream) && hasReadableSide(stream) && stream.readable && !hasEnded(stream);
}

/** @param {unknown} value */
function isWritable(value) {
  const web = webStatusOf(value);
  if (web?.kind === 'writable') return web.state === 'writable';
  const stream = /** @type {Foreign} */ (Object(value));
  if (typeof stream.writable !== 'boolean') return null;
  const state = stream._writableState;
  return !isDestroyed(stream) && hasWritableSide(stream) && stream.writable && !stream.writableEnded && !(state?.ended && !state.errored);
}

/** @param {unknown} value */
function isErrored(value) {
  const { _readableState: reading, _writableState: writing, readableErrored, writableErrored } = Object(value);
  return webStatusOf(value)?.state === 'errored' || Boolean(readableErrored ?? writableErrored ?? reading?.errorEmitted ?? writing?.errorEmitted ?? reading?.errored ?? writing?.errored);
}

/** @param {unknown} value */
const isDisturbed = (value) => Boolean(webStatusOf(value)?.disturbed ?? (Object(value).readableDidRead || Object(value).readableAborted));

/**
 * Destroys a stream by whatever means it has. One that has not done its work gets an AbortError for want of another.
 * @param {Foreign} stream
 * @param {unknown} [error]
 */
function tearDown(stream, error) {
  if (isDestroyed(stream)) return;
  if (!error && (isReadable(stream) || isWritable(stream))) error = abortError();
  if (stream._dumped !== undefined && !stream.req) stream.socket = null; // a server's request leaves its socket to the response
  if (isRequest(stream)) stream.abort?.();
  else if (stream.req && isRequest(stream.req)) stream.req.abort?.();
  else if (typeof stream.destroy === 'function') stream.destroy(error);
  else if (typeof stream.close === 'function') stream.close();
  else if (has(stream, 'emit')) {
    nextTick(() => {
      if (error) stream.emit('error', error);
      nextTick(() => { stream.emit('close'); });
    });
  }
}

module.exports = {
  webStatusOf, has, isNodeStream, hasReadableSide, hasWritableSide, isIterable, isRequest, isDestroyed, hasEnded, hasFinished,
  isReadable, isWritable, isErrored, isDisturbed, tearDown,
};
