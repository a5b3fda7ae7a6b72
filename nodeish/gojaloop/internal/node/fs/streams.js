// ReadStream and WriteStream. They call the members of fs as those are at the time, since packages patch them.

const { Buffer } = require('../buffer/index.js');
const { checkFunction } = require('../errors/checks.js');
const { Readable, Writable, finished } = require('../stream/index.js');
const { blockSize, readingAhead } = require('./ahead.js');
const { maxInt32, isObject, toPath, toInteger, booleanOption, signalOption, toOptions } = require('./arguments.js');
const { errors, nextTick, codeOf } = require('./steps.js');
const transfers = require('./transfers.js');

/** @typedef {(error?: unknown) => void} Callback */
/** @typedef {(error: unknown, count: number) => void} Counted */
/** @typedef {import('./arguments.js').Options} Options */
/**
 * @typedef {object} Calls what a stream uses of fs, or of options.fs
 * @property {(path: unknown, flags: unknown, mode: unknown, callback: Counted) => void} open
 * @property {(fd: number, callback: Callback) => void} close
 * @property {(fd: number, callback: Callback) => void} fsync
 * @property {(fd: number, buffer: Uint8Array, offset: number, length: number, position: number | undefined, callback: Counted) => void} read
 * @property {Calls['read']} [write]
 * @property {(fd: number, buffers: Uint8Array[], position: number | undefined, callback: Counted) => void} [writev]
 */
/**
 * @typedef {object} Inner
 * @property {Calls} calls
 * @property {boolean} flush
 * @property {boolean} busy a read or write is under way
 * @property {Callback} [onIdle]
 * @property {Calls['read']} [readAhead]
 * @property {Uint8Array} [spare] memory that no reader has seen
 */
/**
 * @typedef {{ [inner]: Inner } & {
 *   fd: number | null, path?: unknown, flags?: unknown, mode?: unknown, start?: number, end?: unknown, pos?: number,
 *   bytesRead: number, bytesWritten: number, destroyed: boolean, autoClose: boolean, open?: unknown, _write: unknown, _writev: unknown,
 *   emit(name: string, ...args: unknown[]): boolean, on(name: string, listener: Function): unknown, push(chunk: Uint8Array | null): boolean,
 *   destroy(error?: unknown): unknown, close(): void, setDefaultEncoding(encoding: string): unknown,
 *   _readableState: { autoDestroy: boolean }, _writableState: { autoDestroy: boolean },
 * }} FileStream
 */

const inner = Symbol('inner');

/**
 * @param {InstanceType<typeof import('./handle.js').FileHandle>} handle
 * @returns {Calls}
 */
function callsOf(handle) {
  /** @type {(count: Promise<number | void>, callback: Counted) => void} */
  const report = (count, callback) => { count.then((n) => nextTick(callback, null, n ?? 0), (error) => nextTick(callback, error, 0)); };
  return {
    open() { throw errors().codedError(Error, 'ERR_METHOD_NOT_IMPLEMENTED', 'The open() method is not implemented'); },
    close: (_, callback) => report(handle.close(), callback),
    fsync: (_, callback) => report(handle.sync(), callback),
    read: (_, buffer, offset, length, position, callback) => report(handle.read(buffer, offset, length, position).then((r) => r.bytesRead), callback),
    write: (_, buffer, offset, length, position, callback) => report(handle.write(buffer, offset, length, position).then((r) => r.bytesWritten), callback),
    writev: (_, buffers, position, callback) => report(handle.writev(buffers, position).then((r) => r.bytesWritten), callback),
  };
}

/**
 * Does what the two constructors share, and returns the options for the base class.
 * @param {FileStream} stream
 * @param {unknown} path
 * @param {unknown} given
 * @param {string} usualFlags
 */
function setUp(stream, path, given, usualFlags) {
  /** @type {Options} */
  const options = {};
  const source = toOptions(given);
  for (const name in source) options[name] = source[name]; // inherited ones too
  signalOption(options);
  const { fd, start } = options;
  let calls = /** @type {Calls} */ (options.fs || require('./index.js'));
  if (fd === undefined || fd === null) {
    stream.fd = null;
    stream.path = toPath(path);
    stream.flags = options.flags === undefined ? usualFlags : options.flags;
    stream.mode = options.mode === undefined ? 0o666 : options.mode;
    checkFunction(calls.open, 'options.fs.open');
  } else if (typeof fd === 'number') {
    stream.fd = toInteger(fd, 'fd', 0, maxInt32);
  } else if (fd instanceof require('./handle.js').FileHandle) {
    if (options.fs) throw errors().codedError(Error, 'ERR_METHOD_NOT_IMPLEMENTED', 'The FileHandle with fs method is not implemented');
    stream.fd = fd.fd;
    calls = callsOf(fd);
  } else {
    throw errors().invalidType('options.fd', ['number', 'FileHandle'], fd);
  }
  options.autoDestroy = options.autoClose === undefined ? true : options.autoClose;
  if (options.autoDestroy) checkFunction(calls.close, 'options.fs.close');
  stream.pos = stream.start = start === undefined ? start : toInteger(start, 'start', 0);
  stream[inner] = { calls, flush: false, busy: false };
  return options;
}

/**
 * @param {FileStream} stream
 * @param {Options} options
 */
function followHandle(stream, { fd }) {
  if (isObject(fd) && typeof fd.once === 'function') fd.once('close', () => stream.close());
}

/**
 * An old subclass opens the file in a method open, and tells of it by an event.
 * @param {FileStream} stream
 * @param {Function} open
 * @param {Callback} callback
 */
function openInSubclass(stream, open, callback) {
  const { emit } = stream;
  stream.emit = (name, ...args) => {
    if (name === 'open' || name === 'error') {
      stream.emit = emit;
      callback(name === 'error' ? args[0] : undefined);
    }
    return name === 'error' || emit.call(stream, name, ...args);
  };
  open.call(stream);
}

/**
 * Ends a read or write, and reports whether the stream is still to go on.
 * @param {FileStream} stream
 * @param {unknown} error
 */
function rest(stream, error) {
  const state = stream[inner];
  state.busy = false;
  state.onIdle?.(error);
  return !stream.destroyed;
}

/**
 * @param {FileStream} stream
 * @param {unknown} error
 * @param {Callback} callback
 */
function closeFile(stream, error, callback) {
  const { fd, [inner]: { calls, flush } } = stream;
  if (fd === null) {
    callback(error);
    return;
  }
  /** @type {Callback} */
  const close = (flushError) => {
    calls.close(fd, (closeError) => callback(closeError || flushError || error));
    stream.fd = null;
  };
  if (flush) calls.fsync(fd, close);
  else close();
}

/**
 * @param {Function} Stream
 * @param {Function} Base
 * @param {'_readableState' | '_writableState'} stateName
 * @param {ThisType<FileStream> & object} methods
 */
function derive(Stream, Base, stateName, methods) {
  /** @param {FileStream} stream */
  const stateOf = (stream) => {
    if (!stream[stateName]) throw errors().invalidThis(Stream.name);
    return stream[stateName];
  };
  /** @type {ThisType<FileStream> & object} */
  const shared = {
    /** @param {Callback} callback */
    _construct(callback) {
      if (typeof this.fd === 'number') {
        callback();
      } else if (typeof this.open === 'function') {
        openInSubclass(this, this.open, callback);
      } else {
        this[inner].calls.open(this.path, this.flags, this.mode, (error, fd) => {
          if (error) {
            callback(error);
            return;
          }
          this.fd = fd;
          callback();
          this.emit('open', fd);
          this.emit('ready');
        });
      }
    },
    /** @type {(error: unknown, callback: Callback) => void} */
    _destroy(error, callback) {
      // A descriptor that is closed in the midst of a call could be another file's by the time that runs.
      if (this[inner].busy) this[inner].onIdle = (lastError) => closeFile(this, error || lastError, callback);
      else closeFile(this, error, callback);
    },
  };
  Object.setPrototypeOf(Stream, Base);
  Object.assign(Object.setPrototypeOf(Stream.prototype, Base.prototype), shared, methods);
  Object.defineProperties(Stream.prototype, {
    pending: { /** @this {FileStream} */ get() { return this.fd === null; }, configurable: true },
    autoClose: {
      /** @this {FileStream} */
      get() { return stateOf(this).autoDestroy; },
      /** @type {(this: FileStream, value: boolean) => void} */
      set(value) { stateOf(this).autoDestroy = value; },
      configurable: true,
    },
  });
}

/** @type {(this: unknown, path: unknown, options?: unknown) => object | undefined} */
const ReadStream = function ReadStream(path, given) {
  if (!(this instanceof ReadStream)) return createReadStream(path, given);
  const stream = /** @type {FileStream} */ (this);
  const options = setUp(stream, path, given, 'r');
  checkFunction(stream[inner].calls.read, 'options.fs.read');
  const end = options.end === undefined || options.end === Infinity ? Infinity : toInteger(options.end, 'end', 0);
  if (stream.start !== undefined && stream.start > end) throw errors().outOfRange('start', `<= "end" (here: ${end})`, stream.start);
  stream.end = end;
  stream.bytesRead = 0;
  options.highWaterMark ??= 64 * 1024;
  Reflect.apply(Readable, stream, [options]);
  followHandle(stream, options);
  return undefined;
};

derive(ReadStream, Readable, '_readableState', {
  /** @param {number} wanted */
  _read(wanted) {
    const size = Math.min(wanted, Number(this.end) - (this.pos ?? this.bytesRead) + 1);
    if (size <= 0) {
      this.push(null);
      return;
    }
    const state = this[inner];
    const buffer = state.spare?.length === size ? state.spare : Buffer.allocUnsafeSlow(size);
    state.spare = undefined;
    state.busy = true;
    // Nobody else can notice it in a file that the stream has opened, will close, and reads to the end.
    const isOwn = this.path !== undefined && this.autoClose && this.end === Infinity && state.calls.read === transfers.read;
    if (isOwn && this.bytesRead >= blockSize && size < blockSize) state.readAhead ??= readingAhead();
    (state.readAhead ?? state.calls.read).call(state.calls, Number(this.fd), buffer, 0, size, this.pos, (error, count) => {
      if (!rest(this, error)) return;
      if (error) {
        if (this.autoClose) this.destroy(error);
        else this.emit('error', error);
      } else if (count === 0) {
        this.push(null);
      } else {
        this.bytesRead += count;
        if (this.pos !== undefined) this.pos += count;
        this.push(count === size ? buffer : shortened(state, buffer, count));
      }
    });
  },
  /** @param {unknown} [callback] */
  close(callback) {
    if (typeof callback === 'function') Reflect.apply(finished, undefined, [this, callback]);
    this.destroy();
  },
});

/**
 * Copies a short read, lest a small chunk hold on to a large buffer.
 * @type {(state: Inner, buffer: Uint8Array, count: number) => Uint8Array}
 */
function shortened(state, buffer, count) {
  const chunk = Buffer.allocUnsafeSlow(count);
  chunk.set(buffer.subarray(0, count));
  state.spare = buffer;
  return chunk;
}

/** @type {(this: unknown, path: unknown, options?: unknown) => object | undefined} */
const WriteStream = function WriteStream(path, given) {
  if (!(this instanceof WriteStream)) return createWriteStream(path, given);
  const stream = /** @type {FileStream} */ (this);
  const options = setUp(stream, path, given, 'w');
  const state = stream[inner];
  const { write, writev, fsync } = state.calls;
  if (write || !writev) checkFunction(write, 'options.fs.write');
  if (writev) checkFunction(writev, 'options.fs.writev');
  else stream._writev = null;
  state.flush = options.flush !== null && booleanOption(options, 'flush');
  if (state.flush) checkFunction(fsync, 'options.fs.fsync');
  stream.bytesWritten = 0;
  options.decodeStrings = true;
  Reflect.apply(Writable, stream, [options]);
  if (options.encoding) stream.setDefaultEncoding(String(options.encoding));
  followHandle(stream, options);
  return undefined;
};

/**
 * Writes all of chunks, in as many calls as that takes.
 * @param {FileStream} stream
 * @param {Uint8Array[]} chunks
 * @param {Callback} callback
 * @param {number} [idleTries] how many calls in a row have written nothing
 */
function writeChunks(stream, chunks, callback, idleTries = 0) {
  const { calls } = stream[inner];
  const size = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
  /** @type {Counted} */
  const onWritten = (failure, written) => {
    let error = codeOf(failure) === 'EAGAIN' ? null : failure;
    const count = failure ? 0 : written;
    stream.bytesWritten += count;
    if (stream.pos !== undefined) stream.pos += count;
    if (!error && count < size) {
      if (stream.destroyed) {
        error = errors().codedError(Error, 'ERR_STREAM_DESTROYED', 'Cannot call write after a stream was destroyed');
      } else if (count === 0 && idleTries >= 5) {
        error = errors().codedError(Error, 'ERR_SYSTEM_ERROR', 'A system error occurred: write failed');
      } else {
        writeChunks(stream, [Buffer.concat(chunks).subarray(count)], callback, count === 0 ? idleTries + 1 : 0);
        return;
      }
    }
    rest(stream, error);
    callback(error);
  };
  stream[inner].busy = true;
  if (chunks.length === 1 && calls.write) calls.write(Number(stream.fd), chunks[0], 0, size, stream.pos, onWritten);
  else calls.writev?.(Number(stream.fd), chunks, stream.pos, onWritten);
}

derive(WriteStream, Writable, '_writableState', {
  /** @type {(chunk: Uint8Array, encoding: string, callback: Callback) => void} */
  _write(chunk, _, callback) { writeChunks(this, [chunk], callback); },
  /** @type {(writes: { chunk: Uint8Array }[], callback: Callback) => void} */
  _writev(writes, callback) { writeChunks(this, writes.map(({ chunk }) => chunk), callback); },
  /** @param {() => void} [callback] */
  close(callback) {
    if (callback && Reflect.get(this, 'closed')) {
      nextTick(callback);
      return;
    }
    if (callback) this.on('close', callback);
    if (!this.autoClose) this.on('finish', () => this.destroy());
    Reflect.apply(Reflect.get(Writable.prototype, 'end'), this, []);
  },
  destroySoon: Reflect.get(Writable.prototype, 'end'),
});

/** @type {(path: unknown, options?: unknown) => object} */
const createReadStream = (path, options) => Reflect.construct(ReadStream, [path, options]);
/** @type {(path: unknown, options?: unknown) => object} */
const createWriteStream = (path, options) => Reflect.construct(WriteStream, [path, options]);

module.exports = { ReadStream, WriteStream, createReadStream, createWriteStream };
