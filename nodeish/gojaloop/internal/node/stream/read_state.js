// The readable side of a stream: its buffer, and when it calls _read and emits events.
const { fail } = require('./lifecycle.js');
const { State, none } = require('./state.js');
const { asBuffer, bufferClass, errors, invalidChunk, nextTick, streamError } = require('./support.js');

/** @typedef {Uint8Array | string} Piece */
/** @typedef {import('./types.js').Foreign} Foreign */

const largestRead = 2 ** 30;

/** On the prototype, as in state.js. */
const initial = {
  /** The chunks before bufferIndex have been read. */
  buffer: /** @type {unknown[]} */ (none),
  bufferIndex: 0,
  pipes: /** @type {Foreign[]} */ (none),
  /** The targets that are full: a set once there has been more than one target. */
  awaitDrainWriters: /** @type {Foreign | Set<Foreign> | null} */ (null),
  multiAwaitDrain: false,
  flowing: /** @type {boolean | null} */ (null),
  /** Whether pause or resume was called last. */
  paused: /** @type {boolean | null} */ (null),
  readable: /** @type {boolean | undefined} */ (undefined),
  reading: false,
  readingMore: false,
  needReadable: false,
  emittedReadable: false,
  readableListening: false,
  dataListening: false,
  resumeScheduled: false,
  dataEmitted: false,
  endEmitted: false,
  decoder: /** @type {{ write(bytes: unknown): string, end(): string, encoding: string } | null} */ (null),
  encoding: /** @type {string | null} */ (null),
};

class ReadState extends /** @type {new (...args: ConstructorParameters<typeof State>) => State & typeof initial} */ (State) {
  /**
   * @param {import('./types.js').Options} options
   * @param {import('./types.js').Readable} stream
   * @param {boolean} [isDuplex]
   */
  constructor(options, stream, isDuplex) {
    super(options ??= {}, isDuplex ? 'readable' : undefined);
    /** @type {import('./types.js').Readable} */
    this.stream = stream;
    Object.defineProperty(this, 'stream', { enumerable: false }); // a cycle would break JSON.stringify
    if (options.encoding) this.decodeAs(options.encoding);
  }

  get pipesCount() { return this.pipes.length; }

  revive() {
    super.revive();
    this.reading = false;
    this.ended = this.endEmitted = this.readable === false;
  }

  /** @param {string | null} [encoding] */
  decodeAs(encoding) {
    const decoder = this.decoder = new (require('../string_decoder/index.js').StringDecoder)(encoding ?? undefined);
    this.encoding = decoder.encoding;
    const text = this.buffer.slice(this.bufferIndex).map((chunk) => decoder.write(/** @type {Piece} */ (chunk))).join('');
    this.buffer = text === '' ? [] : [text];
    this.bufferIndex = 0;
    this.length = text.length;
  }

  /**
   * Returns a chunk in the form that the buffer holds, or undefined if there is nothing to add.
   * @param {unknown} chunk
   * @param {string | undefined} encoding
   * @param {boolean} atFront where no decoder will see the chunk
   * @returns {Piece | undefined}
   */
  normalize(chunk, encoding, atFront) {
    if (typeof chunk === 'string') {
      if ((encoding ||= this.defaultEncoding) === this.encoding) return chunk;
      const bytes = bufferClass().from(chunk, encoding);
      return atFront && this.encoding ? bytes.toString(this.encoding) : bytes;
    }
    if (ArrayBuffer.isView(chunk)) return chunk instanceof bufferClass() ? chunk : asBuffer(chunk);
    if (chunk !== undefined) fail(this.stream, invalidChunk(chunk));
    return undefined;
  }

  hasRoom() { return !this.ended && (this.length < this.highWaterMark || this.length === 0); }

  /**
   * @param {unknown} chunk
   * @param {string} [encoding]
   */
  append(chunk, encoding) {
    if (chunk === null) return this.close();
    if (!this.objectMode) {
      const piece = this.normalize(chunk, encoding, false);
      if (piece === undefined && chunk !== undefined) return false;
      if (!piece?.length) return this.appendNothing();
      chunk = piece;
    }
    if (this.ended) fail(this.stream, streamError('ERR_STREAM_PUSH_AFTER_EOF'));
    if (this.ended || this.destroyed || this.errored) return false;
    this.reading = false;
    if (this.decoder !== null && (this.objectMode ? !encoding : typeof chunk !== 'string')) {
      chunk = this.decoder.write(chunk);
      if (chunk === '' && !this.objectMode) return this.appendNothing();
    }
    return this.accept(chunk, false);
  }

  appendNothing() {
    this.reading = false;
    this.readAhead();
    return this.hasRoom();
  }

  /**
   * @param {unknown} chunk
   * @param {string} [encoding]
   */
  prepend(chunk, encoding) {
    if (chunk === null) return this.close();
    if (!this.objectMode) {
      const piece = this.normalize(chunk, encoding, true);
      if (!piece?.length) return (piece !== undefined || chunk === undefined) && this.hasRoom();
      chunk = piece;
    }
    if (this.endEmitted) fail(this.stream, streamError('ERR_STREAM_UNSHIFT_AFTER_END_EVENT'));
    return !this.endEmitted && !this.destroyed && !this.errored && this.accept(chunk, true);
  }

  /**
   * Hands a chunk straight to the listeners if they are waiting for it, and buffers it otherwise.
   * @param {unknown} chunk
   * @param {boolean} atFront
   */
  accept(chunk, atFront) {
    if (this.flowing && this.length === 0 && !this.sync && this.dataListening) {
      this.deliver(chunk);
    } else {
      this.length += this.objectMode ? 1 : /** @type {Piece} */ (chunk).length;
      if (this.buffer === none) this.buffer = [chunk];
      else if (!atFront) this.buffer.push(chunk);
      else if (this.bufferIndex > 0) this.buffer[--this.bufferIndex] = chunk;
      else this.buffer.unshift(chunk);
      if (this.needReadable) this.signalReadable();
    }
    if (!this.readingMore) this.readAhead();
    return this.hasRoom();
  }

  /** @param {unknown} chunk */
  deliver(chunk) {
    if (this.awaitDrainWriters !== null) this.forgetFullTargets();
    this.dataEmitted = true;
    this.stream.emit('data', chunk);
  }

  forgetFullTargets() {
    if (this.awaitDrainWriters instanceof Set) this.awaitDrainWriters.clear();
    else this.awaitDrainWriters = null;
  }

  /** Notes that the source has no more. */
  close() {
    this.reading = false;
    if (this.ended) return false;
    const rest = this.decoder?.end();
    if (rest) {
      this.buffer = [...this.buffer, rest];
      this.length += this.objectMode ? 1 : rest.length;
    }
    this.ended = true;
    if (this.sync) {
      this.signalReadable();
    } else {
      this.needReadable = false;
      this.emittedReadable = true;
      emitReadable(this);
    }
    return false;
  }

  /**
   * Returns how much a read of size gets from the buffer as it is. NaN asks for whatever is there.
   * @param {number} size
   */
  available(size) {
    const { length } = this;
    if (size <= 0 || length === 0) return 0;
    if (this.objectMode) return 1;
    if (size > 0) return size <= length || this.ended ? Math.min(size, length) : 0;
    return this.flowing ? /** @type {Piece} */ (this.buffer[this.bufferIndex]).length : length;
  }

  shift() {
    const { buffer } = this;
    const chunk = buffer[this.bufferIndex];
    buffer[this.bufferIndex++] = null;
    if (this.bufferIndex === buffer.length) {
      buffer.length = this.bufferIndex = 0;
    } else if (this.bufferIndex > 1024 && this.bufferIndex * 2 > buffer.length) {
      buffer.splice(0, this.bufferIndex);
      this.bufferIndex = 0;
    }
    return chunk;
  }

  /**
   * Removes count bytes or characters, which the buffer holds.
   * @param {number} count
   */
  take(count) {
    /** @type {Piece[]} */
    const pieces = [];
    for (let missing = count; missing > 0;) {
      const first = /** @type {Piece} */ (this.buffer[this.bufferIndex]);
      if (first.length <= missing) {
        pieces.push(/** @type {Piece} */ (this.shift()));
      } else {
        pieces.push(first.slice(0, missing));
        this.buffer[this.bufferIndex] = first.slice(missing);
      }
      missing -= first.length;
    }
    if (pieces.length === 1) return pieces[0];
    return this.decoder ? pieces.join('') : bufferClass().concat(/** @type {Uint8Array[]} */ (pieces), count);
  }

  /** @param {number} size */
  read(size) {
    if (size > this.highWaterMark) {
      if (size > largestRead) throw errors().outOfRange('size', '<= 1GiB', size);
      this.highWaterMark = 2 ** (32 - Math.clz32(size - 1));
    }
    if (size !== 0) {
      this.emittedReadable = false;
    } else if (this.needReadable && !this.hasRoom()) {
      if (this.length === 0) this.scheduleEnd();
      else this.signalReadable();
      return null;
    }
    let count = this.available(size);
    if (this.ended) {
      if (count === 0) {
        if (this.length === 0) this.scheduleEnd();
        return null;
      }
    } else if (!this.reading && (this.needReadable || this.length === 0 || this.length - count < this.highWaterMark) && this.pull()) {
      count = this.available(size);
    }
    let chunk = null;
    if (count > 0) {
      chunk = this.objectMode || /** @type {Piece} */ (this.buffer[this.bufferIndex]).length === count ? this.shift() : this.take(count);
      this.length -= count;
    } else if (this.length <= this.highWaterMark) {
      this.needReadable = true;
    }
    if (this.length === 0) {
      if (!this.ended) this.needReadable = true;
      else if (size !== count) this.scheduleEnd();
    }
    if (count > 0 && !this.errorEmitted && !this.closeEmitted) this.deliver(chunk);
    return chunk;
  }

  /** Calls _read if the stream is in a state for it, and reports whether it pushed at once. */
  pull() {
    if (this.destroyed || this.errored || !this.constructed) return false;
    this.reading = this.sync = true;
    if (this.length === 0) this.needReadable = true;
    try {
      this.stream._read(this.highWaterMark);
    } catch (error) {
      fail(this.stream, error);
    }
    this.sync = false;
    return !this.reading;
  }

  flow() {
    while (this.flowing && this.stream.read() !== null);
  }

  signalReadable() {
    this.needReadable = false;
    if (this.emittedReadable) return;
    this.emittedReadable = true;
    nextTick(emitReadable, this);
  }

  /** Fills the buffer in the next tick. */
  readAhead() {
    if (this.readingMore || this.reading || !this.constructed) return;
    this.readingMore = true;
    nextTick(fill, this);
  }

  scheduleEnd() {
    if (this.endEmitted) return;
    this.ended = true;
    nextTick(emitEnd, this);
  }
}

Object.assign(ReadState.prototype, initial);

/** @param {ReadState} state */
function emitReadable(state) {
  if (!state.destroyed && !state.errored && (state.length > 0 || state.ended)) {
    state.stream.emit('readable');
    state.emittedReadable = false;
  }
  if (!state.flowing && !state.ended && state.length <= state.highWaterMark) state.needReadable = true;
  state.flow();
}

/** @param {ReadState} state */
function fill(state) {
  for (let before = -1; before !== state.length && !state.ended && !state.reading;) {
    before = state.length;
    if (before < state.highWaterMark || (state.flowing && before === 0)) state.stream.read(0);
  }
  state.readingMore = false;
}

/** @param {Foreign} stream */
function endWriting(stream) {
  if (stream.writable && !stream.writableEnded && !stream.destroyed) stream.end?.();
}

/** @param {ReadState} state */
function emitEnd(state) {
  if (state.errored || state.closeEmitted || state.endEmitted || state.length > 0) return; // unshift may have come between
  const stream = /** @type {import('./types.js').Duplex} */ (state.stream);
  state.endEmitted = true;
  stream.emit('end');
  const other = stream._writableState;
  if (stream.allowHalfOpen === false && stream.writable) nextTick(endWriting, stream);
  else if (state.autoDestroy && (!other || (other.autoDestroy && (other.finished || other.writable === false)))) stream.destroy();
}

module.exports = { ReadState };
