// The writable side of a stream: its queue, and when it calls _write and _final and emits events.
const { fail, record } = require('./lifecycle.js');
const { State, none } = require('./state.js');
const { asBuffer, bufferClass, checkEncoding, ignore, invalidChunk, nextTick, streamError } = require('./support.js');

/** @typedef {import('./types.js').Callback} Callback */
/** @typedef {import('./types.js').Write} Write */

/** On the prototype, as in state.js. */
const initial = {
  /** The writes before bufferedIndex have begun. */
  buffered: /** @type {(Write | null)[]} */ (none),
  bufferedIndex: 0,
  bufferProcessing: false,
  corked: 0,
  writable: /** @type {boolean | undefined} */ (undefined),
  writing: false,
  /** The callback and the size of the write under way. */
  writecb: /** @type {Callback | null} */ (null),
  writelen: 0,
  reporter: /** @type {Callback | null} */ (null),
  /** How many writes, and calls of _final, have not been reported as done. */
  pendingcb: 0,
  /** Writes with one callback that were done at once, and that one tick will report. */
  batch: /** @type {{ count: number, callback: Callback | null } | null} */ (null),
  needDrain: false,
  ending: false,
  finalCalled: false,
  prefinished: false,
  finished: false,
  endCallbacks: /** @type {Callback[]} */ (none),
};

class WriteState extends /** @type {new (...args: ConstructorParameters<typeof State>) => State & typeof initial} */ (State) {
  /**
   * @param {import('./types.js').Options} options
   * @param {import('./types.js').Writable} stream
   * @param {boolean} [isDuplex]
   */
  constructor(options, stream, isDuplex) {
    super(options ??= {}, isDuplex ? 'writable' : undefined);
    /** @type {import('./types.js').Writable} */
    this.stream = stream;
    Object.defineProperty(this, 'stream', { enumerable: false }); // a cycle would break JSON.stringify
    this.decodeStrings = options.decodeStrings !== false;
  }

  /** The callback of _write. It is made at its first use, which a socket that net/direct.js writes to may never see. */
  get onwrite() {
    // The prototype has no stream, and must not get a callback that all states would share.
    return this.reporter ?? (this.stream && (this.reporter = (/** @type {unknown} */ error) => this.written(error)));
  }

  set onwrite(callback) { this.reporter = callback; }

  get bufferedRequestCount() { return this.buffered.length - this.bufferedIndex; }

  getBuffer() { return /** @type {Write[]} */ (this.buffered.slice(this.bufferedIndex)); }

  takeBuffer() {
    const writes = this.getBuffer();
    this.buffered = none;
    this.bufferedIndex = 0;
    return writes;
  }

  takeEndCallbacks() {
    const { endCallbacks } = this;
    this.endCallbacks = none;
    return endCallbacks;
  }

  revive() {
    super.revive();
    this.finalCalled = this.prefinished = false;
    this.ended = this.ending = this.finished = this.writable === false;
  }

  /** @param {unknown} chunk */
  sizeOf(chunk) { return this.objectMode ? 1 : /** @type {Uint8Array | string} */ (chunk).length; }

  /**
   * Returns whether there is room for more, or the error if the stream takes no more writes.
   * @param {unknown} chunk
   * @param {string | undefined} encoding
   * @param {Callback | null} callback
   * @returns {boolean | Error}
   */
  write(chunk, encoding, callback) {
    if (chunk === null) throw streamError('ERR_STREAM_NULL_VALUES');
    if (!this.objectMode) {
      if (encoding && encoding !== 'buffer') checkEncoding(encoding);
      if (typeof chunk === 'string') {
        encoding ||= this.defaultEncoding;
        if (this.decodeStrings) chunk = bufferClass().from(chunk, encoding);
      } else if (!(chunk instanceof bufferClass())) {
        if (!ArrayBuffer.isView(chunk)) throw invalidChunk(chunk);
        chunk = asBuffer(chunk);
      }
      if (typeof chunk !== 'string') encoding = 'buffer';
    }
    if (this.ending || this.destroyed) {
      const error = this.ending ? streamError('ERR_STREAM_WRITE_AFTER_END') : streamError('ERR_STREAM_DESTROYED', 'write');
      if (callback) nextTick(callback, error);
      fail(this.stream, error, true);
      return error;
    }
    const size = this.sizeOf(chunk);
    this.pendingcb++;
    this.length += size;
    if (this.writing || this.corked > 0 || this.errored || !this.constructed) {
      if (this.buffered === none) this.buffered = [];
      this.buffered.push({ chunk, encoding, callback: callback ?? ignore });
    } else {
      this.start(size, callback);
      this.stream._write(chunk, encoding, this.onwrite);
      this.sync = false;
    }
    return this.askForMore();
  }

  /** Whether a write would begin at once, with no 'drain' to come. */
  isIdle() {
    return this.length === 0 && this.corked === 0 && this.constructed && this.writable !== false &&
      !(this.writing || this.needDrain || this.ending || this.destroyed || this.errored);
  }

  /**
   * Takes charge of a write that was begun without this state, and that has failed or is not done yet.
   * Its end must be reported to the method written. Returns whether there is room for more.
   * @param {number} size
   * @param {Callback | null} callback
   * @param {unknown} [error]
   */
  takeOver(size, callback, error) {
    this.pendingcb++;
    this.length += size;
    this.start(size, callback);
    if (error) this.written(error);
    this.sync = false;
    return this.askForMore();
  }

  /** Returns whether there is room for more. If there is none, 'drain' will follow. */
  askForMore() {
    if (this.length < this.highWaterMark || this.length === 0) return !this.errored && !this.destroyed;
    this.needDrain = true;
    return false;
  }

  /**
   * @param {number} size
   * @param {Callback | null} callback
   */
  start(size, callback) {
    this.writelen = size;
    this.writecb = callback;
    this.writing = this.sync = true;
  }

  /** @param {unknown} error */
  written(error) {
    if (!this.writing) return fail(this.stream, streamError('ERR_MULTIPLE_CALLBACK'));
    const { sync, writecb: callback } = this;
    this.writing = false;
    this.writecb = null;
    this.length -= this.writelen;
    this.writelen = 0;
    if (error) {
      record(this.stream, error);
      return sync ? nextTick(reportFailure, this, error, callback) : reportFailure(this, error, callback);
    }
    if (this.buffered.length > 0) this.flush();
    if (!sync) return this.reportWrites(1, callback);
    if (this.batch?.callback === callback) {
      this.batch.count++;
    } else if (callback !== null || this.destroyed || this.ending || (this.needDrain && this.length === 0)) {
      nextTick(reportBatch, this, this.batch = { count: 1, callback });
    } else {
      this.pendingcb--; // nobody waits for this write, so it needs no tick
    }
    return undefined;
  }

  /**
   * @param {number} count
   * @param {Callback | null} callback
   */
  reportWrites(count, callback) {
    if (this.needDrain && this.length === 0 && !this.ending && !this.destroyed) {
      this.needDrain = false;
      this.stream.emit('drain');
    }
    for (; count > 0; count--) {
      this.pendingcb--;
      callback?.(null);
    }
    if (this.destroyed) this.abandon();
    if (this.ending) this.finishIfIdle(true);
  }

  /** Starts the queued writes: all at once if there is _writev, else for as long as each is done at once. */
  flush() {
    if (this.corked > 0 || this.bufferProcessing || this.destroyed || !this.constructed || this.buffered.length === 0) return;
    const { stream } = this;
    this.bufferProcessing = true;
    if (stream._writev && this.bufferedRequestCount > 1) {
      const writes = this.takeBuffer();
      const callbacks = writes.map((write) => write.callback).filter((callback) => callback !== ignore);
      this.pendingcb -= writes.length - 1;
      this.start(this.length, callbacks.length === 0 ? null : (error) => { for (const callback of callbacks) callback?.(error); });
      stream._writev(Object.assign(writes, { allBuffers: writes.every((write) => write.encoding === 'buffer') }), this.onwrite);
      this.sync = false;
    } else {
      do {
        const { chunk, encoding, callback } = /** @type {Write} */ (this.buffered[this.bufferedIndex]);
        this.buffered[this.bufferedIndex++] = null;
        this.start(this.sizeOf(chunk), callback === ignore ? null : callback);
        if (this.destroyed) this.written(streamError('ERR_STREAM_DESTROYED', 'write'));
        else stream._write(chunk, encoding, this.onwrite);
        this.sync = false;
      } while (!this.writing && this.bufferedIndex < this.buffered.length);
      if (this.bufferedIndex * 2 >= this.buffered.length) {
        this.buffered = this.getBuffer();
        this.bufferedIndex = 0;
      }
    }
    this.bufferProcessing = false;
  }

  /** Takes up the work that was held back. */
  proceed() {
    if (!this.writing) this.flush();
    if (this.ending) this.finishIfIdle(false);
  }

  /** Fails the writes and the calls of end that still wait. */
  abandon() {
    if (this.writing) return;
    for (const { chunk, callback } of this.takeBuffer()) {
      this.length -= this.sizeOf(chunk);
      if (callback !== ignore) callback?.(this.errored ?? streamError('ERR_STREAM_DESTROYED', 'write'));
    }
    for (const callback of this.takeEndCallbacks()) callback(this.errored ?? streamError('ERR_STREAM_DESTROYED', 'end'));
  }

  canFinish() {
    return this.ending && this.constructed && this.length === 0 && this.buffered.length === 0 && !this.writing &&
      !this.finished && !this.destroyed && !this.errored && !this.errorEmitted && !this.closeEmitted;
  }

  /** @param {boolean} later whether 'finish' must wait for the next tick */
  finishIfIdle(later) {
    if (!this.canFinish()) return;
    if (!this.prefinished && !this.finalCalled) {
      this.finalCalled = true;
      if (typeof this.stream._final === 'function') this.callFinal();
      else this.prefinish();
    }
    if (this.pendingcb > 0 || !(later || this.canFinish())) return;
    this.pendingcb++;
    if (!later) finish(this);
    else nextTick(() => (this.canFinish() ? finish(this) : this.pendingcb--));
  }

  prefinish() {
    this.prefinished = true;
    this.stream.emit('prefinish');
  }

  callFinal() {
    let answered = false;
    /** @type {Callback} */
    const done = (error) => {
      if (answered) return fail(this.stream, error ?? streamError('ERR_MULTIPLE_CALLBACK'));
      answered = true;
      this.pendingcb--;
      if (error) {
        for (const callback of this.takeEndCallbacks()) callback(error);
        fail(this.stream, error, this.sync);
      } else if (this.canFinish()) {
        this.prefinish();
        this.pendingcb++;
        nextTick(finish, this);
      }
      return undefined;
    };
    this.sync = true;
    this.pendingcb++;
    try {
      this.stream._final?.(done);
    } catch (error) {
      done(error);
    }
    this.sync = false;
  }
}

Object.assign(WriteState.prototype, initial);

/**
 * @param {WriteState} state
 * @param {{ count: number, callback: Callback | null }} batch
 */
function reportBatch(state, batch) {
  state.batch = null;
  state.reportWrites(batch.count, batch.callback);
}

/**
 * @param {WriteState} state
 * @param {unknown} error
 * @param {Callback | null} callback
 */
function reportFailure(state, error, callback) {
  state.pendingcb--;
  callback?.(error);
  state.abandon();
  fail(state.stream, error);
}

/** @param {WriteState} state */
function finish(state) {
  const { stream } = state;
  state.pendingcb--;
  state.finished = true;
  for (const callback of state.takeEndCallbacks()) callback(null);
  stream.emit('finish');
  const other = stream._readableState;
  if (state.autoDestroy && (!other || (other.autoDestroy && (other.endEmitted || other.readable === false)))) stream.destroy();
}

module.exports = { WriteState };
