// The start and the end of a stream's life, which its two sides share: _construct, errors and _destroy.
const { abortError, nextTick, streamError } = require('./support.js');

/** @typedef {import('./types.js').Destroyable} Stream */
/** @typedef {import('./types.js').Callback} Callback */

/**
 * The destroy calls that wait for _construct.
 * @type {WeakMap<Stream, Callback>}
 */
const postponed = new WeakMap();

/**
 * @param {Stream} stream
 * @param {'constructed' | 'destroyed' | 'closed' | 'closeEmitted' | 'errorEmitted'} flag
 * @param {boolean} [value]
 */
function mark({ _readableState: reading, _writableState: writing }, flag, value = true) {
  if (reading) reading[flag] = value;
  if (writing) writing[flag] = value;
}

/**
 * @param {Stream} stream
 * @param {'destroyed' | 'emitClose' | 'autoDestroy' | 'errorEmitted'} flag
 */
const either = (stream, flag) => stream._readableState?.[flag] || stream._writableState?.[flag];

/**
 * Keeps the first error.
 * @param {Stream} stream
 * @param {unknown} error
 */
function record({ _readableState: reading, _writableState: writing }, error) {
  if (!error) return;
  if (reading) reading.errored ||= error;
  if (writing) writing.errored ||= error;
}

/**
 * @param {Stream} stream
 * @param {unknown} error
 */
function emitError(stream, error) {
  if (either(stream, 'errorEmitted')) return;
  mark(stream, 'errorEmitted');
  stream.emit('error', error);
}

/**
 * @param {Stream} stream
 * @param {unknown} error
 */
function announceClose(stream, error) {
  if (error) emitError(stream, error);
  mark(stream, 'closeEmitted');
  if (either(stream, 'emitClose')) stream.emit('close');
}

/**
 * @param {Stream} stream
 * @param {unknown} reason
 * @param {Callback} [callback]
 */
function release(stream, reason, callback) {
  let released = false;
  /** @type {Callback} */
  const done = (error) => {
    if (released) return;
    released = true;
    record(stream, error);
    mark(stream, 'closed');
    if (typeof callback === 'function') callback(error);
    nextTick(announceClose, stream, error);
  };
  try {
    stream._destroy(reason || null, done);
  } catch (error) {
    done(error);
  }
}

/**
 * Joins an error to the one that led to it.
 * @param {unknown} later
 * @param {unknown} first
 */
function combine(later, first) {
  if (!later || !first || later === first) return later || first;
  const { message, code } = Object(first);
  return Object.assign(new AggregateError([first, later], message), { code });
}

/**
 * @template {Stream} Self
 * @this {Self}
 * @param {unknown} [error]
 * @param {Callback} [callback]
 */
function destroy(error, callback) {
  if (either(this, 'destroyed')) {
    if (typeof callback === 'function') callback();
    return this;
  }
  record(this, error);
  mark(this, 'destroyed');
  if ((this._writableState ?? this._readableState)?.constructed === false) postponed.set(this, (later) => release(this, combine(later, error), callback));
  else release(this, error, callback);
  return this;
}

/**
 * Reports an error in the way that the stream's autoDestroy asks for.
 * @param {Stream} stream
 * @param {unknown} error
 * @param {boolean} [later] whether the event must wait for the next tick
 */
function fail(stream, error, later) {
  if (either(stream, 'destroyed')) return;
  if (either(stream, 'autoDestroy')) {
    stream.destroy(error);
  } else if (error) {
    record(stream, error);
    if (later) nextTick(emitError, stream, error);
    else emitError(stream, error);
  }
}

/**
 * @param {Stream} stream
 * @param {() => void} ready
 */
function construct(stream, ready) {
  let answered = false;
  /** @type {Callback} */
  const conclude = (error) => {
    if (answered) return fail(stream, error ?? streamError('ERR_MULTIPLE_CALLBACK'));
    answered = true;
    mark(stream, 'constructed');
    if (either(stream, 'destroyed')) return postponed.get(stream)?.(error);
    return error ? fail(stream, error, true) : ready();
  };
  try {
    stream._construct?.((error) => nextTick(conclude, error));
  } catch (error) {
    nextTick(conclude, error);
  }
}

/**
 * Ends a constructor's work: heeds the signal, and holds reads and writes back until _construct is done.
 * @param {Stream} stream
 * @param {import('./types.js').Options} options
 */
function begin(stream, { signal }) {
  if (signal) require('./abort.js').addAbortSignal(signal, stream);
  if (typeof stream._construct !== 'function') return;
  mark(stream, 'constructed', false);
  nextTick(construct, stream, () => {
    if (stream._readableState?.needReadable) stream._readableState.readAhead();
    stream._writableState?.proceed();
  });
}

/**
 * @param {Stream} stream
 * @param {boolean} complete whether the stream has done all its work
 * @returns {Promise<void>}
 */
function dispose(stream, complete) {
  const reason = stream.destroyed || complete ? null : abortError();
  if (!stream.destroyed) stream.destroy(reason);
  return new Promise((resolve, reject) => {
    require('./finished.js').finished(stream, (/** @type {unknown} */ error) => (error && error !== reason ? reject(error) : resolve()));
  });
}

/** @type {Partial<Stream> & ThisType<Stream>} */
const lifecycleMethods = {
  destroy,
  _destroy(error, done) { done(error); },
  _undestroy() {
    this._readableState?.revive();
    this._writableState?.revive();
  },
};

Reflect.set(lifecycleMethods, Symbol.for('nodejs.rejection'), /** @type {(this: Stream, error: unknown) => void} */ (function (error) { this.destroy(error); }));

module.exports = { begin, combine, destroy, dispose, fail, lifecycleMethods, record };
