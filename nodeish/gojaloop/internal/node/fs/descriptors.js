// The operations on a descriptor, and those that open one for themselves.

const binding = require('./binding');
const { checkView } = require('../errors/checks.js');
const {
  maxInt32, isObject, toPath, toInteger, isDescriptor, toDescriptor, toOwner, toMode, toFlags, toSeconds, booleanOption, signalOption, toOptions, bytesOf, toBytes,
} = require('./arguments.js');
const { S_IFMT, S_IFREG } = require('./constants.js');
const { statsOf } = require('./stats.js');
const { bufferClass, errors, codeOf, call, heed } = require('./steps.js');

/** @typedef {import('./binding').Position} Position */
/** @typedef {import('./arguments.js').Signal} Signal */
/**
 * @template T
 * @typedef {import('./steps.js').Steps<T>} Steps
 */

/** @type {(given: unknown, flags?: unknown, mode?: unknown) => Steps<number>} */
function open(given, flags, mode) {
  const path = toPath(given);
  const bits = toFlags(flags);
  const permissions = toMode(mode, 0o666);
  return call('open', (done) => binding.open(done, path, bits, permissions), path);
}

/** @type {(given: unknown) => Steps<void>} */
function close(given) {
  const fd = toDescriptor(given);
  return call('close', (done) => binding.close(done, fd));
}

/** @type {(given: unknown, options?: unknown) => Steps<import('./stats.js').Status>} */
function* fstat(given, options) {
  const fd = toDescriptor(given);
  return statsOf(yield* call('fstat', (done) => binding.fstat(done, fd, isObject(options) && options.bigint === true)));
}

/** @type {(syscall: string) => (given: unknown) => Steps<void>} */
const syncing = (syscall) => (given) => {
  const fd = toDescriptor(given);
  return call(syscall, (done) => binding.fsync(done, fd));
};
const fsync = syncing('fsync');

/** @type {(given: unknown, length?: unknown) => Steps<void>} */
function ftruncate(given, length = 0) {
  const size = Math.max(toInteger(length, 'len'), 0);
  const fd = toDescriptor(given);
  return call('ftruncate', (done) => binding.ftruncate(done, fd, size));
}

/** @type {(given: unknown, mode: unknown) => Steps<void>} */
function fchmod(given, mode) {
  const bits = toMode(mode);
  const fd = toDescriptor(given);
  return call('fchmod', (done) => binding.fchmod(done, fd, bits));
}

/** @type {(given: unknown, uid: unknown, gid: unknown) => Steps<void>} */
function fchown(given, uid, gid) {
  const user = toOwner(uid, 'uid');
  const group = toOwner(gid, 'gid');
  const fd = toDescriptor(given);
  return call('fchown', (done) => binding.fchown(done, fd, user, group));
}

/** @type {(given: unknown, atime: unknown, mtime: unknown) => Steps<void>} */
function futimes(given, atime, mtime) {
  const accessed = toSeconds(atime, 'atime');
  const modified = toSeconds(mtime, 'mtime');
  const fd = toDescriptor(given);
  return call('futime', (done) => binding.futime(done, fd, accessed, modified));
}

/** @type {(position: unknown, length: number) => Position} */
function toReadPosition(position, length) {
  if (position === undefined || position === null) return -1;
  if (typeof position === 'number') return toInteger(position, 'position', -1);
  if (typeof position !== 'bigint') throw errors().invalidType('position', ['integer', 'bigint'], position);
  const most = 2n ** 63n - 1n - BigInt(length);
  if (position < -1n || position > most) throw errors().outOfRange('position', `>= -1 && <= ${most}`, position);
  return position;
}

/**
 * Anything that is no position means the file's own.
 * @type {(position: unknown) => Position}
 */
function toLenientPosition(position) {
  if (typeof position === 'bigint') return position >= 0n && position < 2n ** 63n ? position : -1;
  return typeof position === 'number' && Number.isSafeInteger(position) && position >= 0 ? position : -1;
}

/** @type {(length: number, available: number) => void} */
function checkLength(length, available) {
  if (length < 0) throw errors().outOfRange('length', '>= 0', length);
  if (length > available) throw errors().outOfRange('length', `<= ${available}`, length);
}

/**
 * The asynchronous forms of read may leave out the buffer, or have it among the options.
 * @param {unknown[]} args from the buffer on
 */
function withReadBuffer(args) {
  const [options] = args;
  if (args.length > 1 || ArrayBuffer.isView(options)) return args;
  if (options !== undefined && (typeof options !== 'object' || Array.isArray(options))) throw errors().invalidType('options', 'object', options);
  const { buffer = bufferClass().alloc(16384) } = isObject(options) ? options : {};
  return [buffer, options];
}

/** @type {(given: unknown, buffer?: unknown, ...range: unknown[]) => Steps<number>} */
function* read(given, buffer, offset, length, position) {
  const fd = toDescriptor(given);
  checkView(buffer, 'buffer');
  if (offset !== undefined && offset !== null && !Number.isFinite(offset) && length === undefined) {
    if (!isObject(offset) || Array.isArray(offset)) throw errors().invalidType('options', 'object', offset);
    ({ offset, length, position } = offset);
  }
  const start = offset === 0 ? 0 : toInteger(offset ?? 0, 'offset', 0);
  const count = Number(length ?? Math.min(buffer.byteLength - start, maxInt32)) | 0;
  const at = toReadPosition(position, count);
  if (count === 0) return 0;
  if (buffer.byteLength === 0) throw errors().invalidValue('buffer', buffer, 'is empty and cannot be written');
  checkLength(count, buffer.byteLength - start);
  return yield* call('read', (done) => binding.read(done, fd, bytesOf(buffer), start, count, at));
}

/** @type {(fd: number, bytes: Uint8Array, offset: number, length: number, position: Position) => Steps<number>} */
const writeBytes = (fd, bytes, offset, length, position) => call('write', (done) => binding.write(done, fd, bytes, offset, length, position));

/** @type {(given: unknown, data?: unknown, ...rest: unknown[]) => Steps<number>} */
function write(given, data, offset, length, position) {
  const fd = toDescriptor(given);
  if (!ArrayBuffer.isView(data)) {
    const encoding = length;
    const encoded = toBytes(data, encoding, 'buffer');
    if (encoding === 'hex' && String(data).length % 2 !== 0) {
      throw errors().invalidValue('encoding', encoding, `is invalid for data of length ${String(data).length}`);
    }
    return writeBytes(fd, encoded, 0, encoded.length, toLenientPosition(offset));
  }
  if (isObject(offset)) ({ offset, length, position } = offset);
  const start = offset === 0 ? 0 : toInteger(offset ?? 0, 'offset', 0);
  if (start > data.byteLength) throw errors().outOfRange('offset', `<= ${data.byteLength}`, start);
  const count = typeof length === 'number' ? length : data.byteLength - start;
  checkLength(count, data.byteLength - start);
  return writeBytes(fd, bytesOf(data), start, toInteger(count, 'length', 0, maxInt32), toLenientPosition(position));
}

/** @type {(buffers: unknown) => Uint8Array[]} */
function toParts(buffers) {
  if (Array.isArray(buffers) && buffers.every(ArrayBuffer.isView)) return buffers.map(bytesOf);
  throw errors().invalidType('buffers', 'ArrayBufferView[]', buffers);
}

/** @type {(given: unknown, buffers?: unknown, position?: unknown) => Steps<number>} */
function* readv(given, buffers, position) {
  const fd = toDescriptor(given);
  const parts = toParts(buffers);
  const whole = new Uint8Array(Math.min(parts.reduce((sum, part) => sum + part.length, 0), maxInt32));
  const count = yield* call('read', (done) => binding.read(done, fd, whole, 0, whole.length, toLenientPosition(position)));
  let offset = 0;
  for (const part of parts) {
    part.set(whole.subarray(offset, Math.min(offset + part.length, count)));
    offset += part.length;
  }
  return count;
}

/** @type {(given: unknown, buffers?: unknown, position?: unknown) => Steps<number>} */
function writev(given, buffers, position) {
  const fd = toDescriptor(given);
  const whole = bufferClass().concat(toParts(buffers));
  return writeBytes(fd, whole, 0, whole.length, toLenientPosition(position));
}

/**
 * Runs use on a descriptor, or on a path that it opens and closes.
 * @template T
 * @param {unknown} file
 * @param {{ flag: unknown, mode?: unknown, signal?: Signal }} options
 * @param {(fd: number) => Steps<T>} use
 * @returns {Steps<T>}
 */
function* withFile(file, { flag, mode, signal }, use) {
  const opening = isDescriptor(file) ? undefined : open(file, flag, mode);
  if (signal) yield* heed(signal);
  if (opening === undefined) return yield* use(Number(file));
  const fd = yield* opening;
  let result;
  try {
    result = yield* use(fd);
  } catch (error) {
    yield* close(fd);
    throw error;
  }
  yield* close(fd);
  return result;
}

/** @param {number} size */
const tooLarge = (size) => errors().codedError(RangeError, 'ERR_FS_FILE_TOO_LARGE', `File size (${size}) is greater than 2 GiB`);

/**
 * Opens, measures, reads and closes in a turn each, as Node does. Scripts count on it to lose against an immediate.
 * @type {(file: unknown, given?: unknown) => Steps<string | Uint8Array>}
 */
function readFile(file, given) {
  const options = toOptions(given);
  const signal = signalOption(options);
  return withFile(file, { flag: options.flag, signal }, function* (fd) {
    const fields = yield* call('fstat', (done) => binding.fstat(done, fd, false));
    const size = (Number(fields[1]) & S_IFMT) === S_IFREG ? Number(fields[8]) : 0;
    if (size > maxInt32) throw tooLarge(size);
    if (signal) yield* heed(signal);
    let content;
    try {
      content = bufferClass().from(yield* call('read', (done) => binding.readAll(done, fd, size)));
    } catch (error) {
      throw codeOf(error) === 'EFBIG' ? tooLarge(maxInt32 + 1) : error;
    }
    if (signal) yield* heed(signal);
    return options.encoding && options.encoding !== 'buffer' ? content.toString(options.encoding) : content;
  });
}

/**
 * Writes in pieces, which bounds the copy for work off the loop, and lets signal end it.
 * @type {(fd: number, bytes: Uint8Array, signal: Signal | undefined) => Steps<void>}
 */
function* writeAll(fd, bytes, signal) {
  const pieceSize = 1 << 20;
  for (let offset = 0; offset < bytes.length;) {
    offset += yield* writeBytes(fd, bytes, offset, Math.min(bytes.length - offset, pieceSize), -1);
    if (signal) yield* heed(signal);
  }
}

/** @typedef {(data: unknown, encoding: string | undefined, signal: Signal | undefined) => (fd: number) => Steps<void>} Writer */

/** @type {Writer} */
function writerOfBytes(data, encoding, signal) {
  const bytes = toBytes(data, encoding, 'data');
  return (fd) => writeAll(fd, bytes, signal);
}

/**
 * @param {'w' | 'a'} usualFlag
 * @param {Writer} writerOf
 * @returns {(file: unknown, data: unknown, given?: unknown) => Steps<void>}
 */
const writing = (usualFlag, writerOf) => (file, data, given) => {
  const options = toOptions(given);
  const signal = signalOption(options);
  const flush = options.flush !== null && booleanOption(options, 'flush');
  const writeTo = writerOf(data, options.encoding, signal);
  return withFile(file, { flag: options.flag || usualFlag, mode: options.mode, signal }, function* (fd) {
    yield* writeTo(fd);
    if (flush) yield* fsync(fd);
  });
};

/** @type {(path: unknown, length?: unknown) => Steps<void>} */
function truncate(path, length = 0) {
  toInteger(length, 'len');
  return withFile(toPath(path), { flag: 'r+' }, (fd) => ftruncate(fd, length));
}

const operations = {
  open, close, fstat, fsync, fdatasync: syncing('fdatasync'), ftruncate, fchmod, fchown, futimes, read, write, readv, writev,
  readFile, writeFile: writing('w', writerOfBytes), appendFile: writing('a', writerOfBytes), truncate,
};

module.exports = { operations, withReadBuffer, writing, writerOfBytes, writeAll };
