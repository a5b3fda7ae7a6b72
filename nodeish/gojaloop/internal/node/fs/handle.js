// FileHandle.

const EventEmitter = require('../events/index.js');
const { checkObject } = require('../errors/checks.js');
const { isObject, booleanOption, toBytes } = require('./arguments.js');
const { operations, withReadBuffer, writing, writerOfBytes, writeAll } = require('./descriptors.js');
const { errors, wait, heed, runPromised } = require('./steps.js');

/**
 * @template T
 * @typedef {import('./steps.js').Steps<T>} Steps
 */

/**
 * The promise forms of writeFile also take an iterable, such as a stream.
 * @type {import('./descriptors.js').Writer}
 */
function writerOfPieces(data, encoding, signal) {
  const makeIterator = isObject(data) && !ArrayBuffer.isView(data) && (Reflect.get(data, Symbol.asyncIterator) ?? Reflect.get(data, Symbol.iterator));
  if (typeof makeIterator !== 'function') return writerOfBytes(data, encoding, signal);
  return function* (fd) {
    /** @type {Iterator<unknown> | AsyncIterator<unknown>} */
    const iterator = makeIterator.call(data);
    for (;;) {
      const { done, value } = yield* wait(iterator.next());
      yield* heed(done ? signal : undefined);
      if (done) return;
      try {
        const piece = yield* wait(value);
        yield* heed(signal);
        yield* writeAll(fd, toBytes(piece, encoding, 'data'), signal);
      } catch (error) {
        yield* wait(/** @type {unknown} */ (iterator.return?.()));
        throw error;
      }
    }
  };
}

const wholeFile = { readFile: operations.readFile, writeFile: writing('w', writerOfPieces), appendFile: writing('a', writerOfPieces) };

/** @param {string} message */
const invalidState = (message) => errors().codedError(Error, 'ERR_INVALID_STATE', `Invalid state: ${message}`);

class FileHandle extends EventEmitter {
  #fd;
  #pending = 0;
  /** @type {Promise<void> | undefined} */
  #closing;
  /** @type {(() => void) | undefined} */
  #onIdle;
  #hasWebStream = false;

  /** @param {number} fd */
  constructor(fd) {
    super();
    this.#fd = fd;
  }

  get fd() { return this.#fd; }

  /**
   * Keeps the file open until the operation has ended.
   * @template T
   * @param {string} syscall
   * @param {(fd: number) => Steps<T>} begin
   */
  async #use(syscall, begin) {
    if (this.#fd === -1) throw Object.assign(new Error('file closed'), { code: 'EBADF', syscall });
    this.#pending++;
    try {
      return await runPromised(() => begin(this.#fd));
    } finally {
      if (--this.#pending === 0) this.#onIdle?.();
    }
  }

  /** @param {unknown[]} given */
  async read(...given) {
    const args = withReadBuffer(given);
    return { __proto__: null, bytesRead: await this.#use('read', (fd) => operations.read(fd, ...args)), buffer: args[0] };
  }

  /**
   * @param {unknown} buffer
   * @param {unknown[]} rest
   */
  async write(buffer, ...rest) {
    return { __proto__: null, bytesWritten: await this.#use('write', (fd) => operations.write(fd, buffer, ...rest)), buffer };
  }

  /**
   * @param {unknown} buffers
   * @param {unknown} [position]
   */
  async readv(buffers, position) {
    return { __proto__: null, bytesRead: await this.#use('readv', (fd) => operations.readv(fd, buffers, position)), buffers };
  }

  /**
   * @param {unknown} buffers
   * @param {unknown} [position]
   */
  async writev(buffers, position) {
    return { __proto__: null, bytesWritten: await this.#use('writev', (fd) => operations.writev(fd, buffers, position)), buffers };
  }

  /** @param {unknown} [options] */
  readFile(options) { return this.#use('readFile', (fd) => wholeFile.readFile(fd, options)); }
  /** @type {(data: unknown, options?: unknown) => Promise<void>} */
  writeFile(data, options) { return this.#use('writeFile', (fd) => wholeFile.writeFile(fd, data, options)); }
  /** @type {(data: unknown, options?: unknown) => Promise<void>} */
  appendFile(data, options) { return this.#use('writeFile', (fd) => wholeFile.appendFile(fd, data, options)); }
  /** @param {unknown} [options] */
  stat(options) { return this.#use('fstat', (fd) => operations.fstat(fd, options)); }
  /** @param {unknown} mode */
  chmod(mode) { return this.#use('fchmod', (fd) => operations.fchmod(fd, mode)); }
  /** @type {(uid: unknown, gid: unknown) => Promise<void>} */
  chown(uid, gid) { return this.#use('fchown', (fd) => operations.fchown(fd, uid, gid)); }
  /** @type {(atime: unknown, mtime: unknown) => Promise<void>} */
  utimes(atime, mtime) { return this.#use('futimes', (fd) => operations.futimes(fd, atime, mtime)); }
  /** @param {unknown} [length] */
  truncate(length) { return this.#use('ftruncate', (fd) => operations.ftruncate(fd, length)); }
  sync() { return this.#use('fsync', operations.fsync); }
  datasync() { return this.#use('fdatasync', operations.fdatasync); }

  /** @param {object} [options] */
  createReadStream(options) { return require('./streams.js').createReadStream(undefined, { ...options, fd: this }); }
  /** @param {object} [options] */
  createWriteStream(options) { return require('./streams.js').createWriteStream(undefined, { ...options, fd: this }); }

  /** @param {object} [options] */
  readLines(options) {
    return require('../readline/index.js').createInterface({ input: /** @type {import('../stream/types.js').Readable} */ (this.createReadStream(options)), crlfDelay: Infinity });
  }

  /** @param {unknown} [options] */
  readableWebStream(options = {}) {
    if (this.#closing) throw invalidState('The FileHandle is closed');
    if (this.#hasWebStream) throw invalidState('The FileHandle is locked');
    checkObject(options, 'options');
    const autoClose = booleanOption({ ...options }, 'autoClose');
    this.#hasWebStream = true;
    return require('./webstream.js').readableWebStream(this, autoClose);
  }

  // It is bound, as in Node.
  close = () => {
    if (this.#closing) return this.#fd === -1 ? this.#closing.catch(() => {}) : this.#closing;
    this.#closing = new Promise((resolve) => {
      this.#onIdle = () => {
        const fd = this.#fd;
        this.#fd = -1;
        resolve(runPromised(() => operations.close(fd)));
      };
      if (this.#pending === 0) this.#onIdle();
    });
    this.emit('close');
    return this.#closing;
  };

  async [Symbol.asyncDispose]() { await this.close(); }
}

module.exports = { FileHandle, wholeFile };
