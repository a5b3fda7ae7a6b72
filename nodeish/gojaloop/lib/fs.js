// readFile, writeFile and stat, with callbacks and with promises.
const { checkType, invalidType, invalidValue } = load('errors');

const statFields = ['dev', 'mode', 'nlink', 'uid', 'gid', 'rdev', 'blksize', 'ino', 'size', 'blocks',
  'atimeMs', 'mtimeMs', 'ctimeMs', 'birthtimeMs'];
const fileTypes = {
  isFIFO: 0o01, isCharacterDevice: 0o02, isDirectory: 0o04, isBlockDevice: 0o06, isFile: 0o10, isSymbolicLink: 0o12, isSocket: 0o14,
};

class Stats {
  constructor(values) {
    statFields.forEach((field, i) => { this[field] = values[i]; });
    for (const time of ['atime', 'mtime', 'ctime', 'birthtime']) this[time] = new Date(Math.round(this[`${time}Ms`]));
  }
}
for (const [name, type] of Object.entries(fileTypes)) {
  Stats.prototype[name] = function () { return this.mode >> 12 === type; };
}

function toPath(path) {
  if (path instanceof Uint8Array) path = Buffer.from(path).toString();
  if (typeof path !== 'string') throw invalidType('path', 'of type string or an instance of Buffer or URL', path);
  if (path.includes('\0')) throw invalidValue('path', 'must be a string, Uint8Array, or URL without null bytes', path);
  return path;
}

function toOptions(given, onlyFlag) {
  if (typeof given === 'string') given = { encoding: given };
  else if (given === undefined || given === null || typeof given === 'function') given = {};
  else if (typeof given !== 'object') throw invalidType('options', 'one of type string or object', given);
  if (given.flag && given.flag !== onlyFlag) throw invalidValue('options.flag', `can only be '${onlyFlag}'`, given.flag);
  const encoding = given.encoding && given.encoding !== 'buffer' ? String(given.encoding).toLowerCase() : undefined;
  if (encoding && !binding.hasEncoding(encoding) && !(encoding in unitEncodings)) {
    throw invalidValue('encoding', 'is invalid encoding', given.encoding);
  }
  return { encoding, mode: typeof given.mode === 'string' ? parseInt(given.mode, 8) : given.mode ?? 0o666 };
}

// Encodings that Buffer lacks: the array that holds their code units, and the bits that count.
const latin1 = [Uint8Array, 0xff];
const utf16 = [Uint16Array, 0xffff];
const unitEncodings = {
  __proto__: null, latin1, binary: latin1, ascii: [Uint8Array, 0x7f], utf16le: utf16, 'utf-16le': utf16, ucs2: utf16, 'ucs-2': utf16,
};

function decodeUnits(bytes, [Units, mask]) {
  const units = new Units(bytes.buffer, bytes.byteOffset, Math.floor(bytes.length / Units.BYTES_PER_ELEMENT));
  return Array.from(units, (unit) => String.fromCharCode(unit & mask)).join('');
}

function systemError(failure, syscall, path) {
  if (!Array.isArray(failure)) return failure;
  const [errno, code, text] = failure;
  const error = new Error(`${code}: ${text}, ${syscall}${path === undefined ? '' : ` '${path}'`}`);
  return Object.assign(error, { errno, code, syscall }, path === undefined ? {} : { path });
}

function readFile(path, options, callback = options) {
  checkType(callback, 'cb', 'function');
  const { encoding } = toOptions(options, 'r');
  const units = unitEncodings[encoding];
  path = toPath(path);
  binding.readFile(path, units ? undefined : encoding, (failure, data) => {
    if (!failure) callback(null, units ? decodeUnits(data, units) : data);
    else callback(failure[1] === 'EISDIR' ? systemError(failure, 'read') : systemError(failure, 'open', path));
  });
}

function writeFile(path, data, options, callback = options) {
  checkType(callback, 'cb', 'function');
  const { encoding, mode } = toOptions(options, 'w');
  if (typeof data === 'string' && encoding in unitEncodings) data = unitEncodings[encoding][0].from(data.split(''), (c) => c.charCodeAt(0));
  if (ArrayBuffer.isView(data)) data = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  else if (typeof data !== 'string') throw invalidType('data', 'of type string or an instance of Buffer, TypedArray, or DataView', data);
  path = toPath(path);
  binding.writeFile(path, data, encoding, mode, (failure) => {
    callback(failure?.[1] === 'ENOSPC' ? systemError(failure, 'write') : systemError(failure, 'open', path));
  });
}

function stat(path, options, callback = options) {
  checkType(callback, 'cb', 'function');
  if (options?.bigint) throw invalidValue('options.bigint', 'can only be false', options.bigint);
  path = toPath(path);
  binding.stat(path, (failure, values) => {
    if (failure) callback(systemError(failure, 'stat', path));
    else callback(null, new Stats(values));
  });
}

const promiseOf = (start) => new Promise((resolve, reject) => {
  start((error, value) => (error ? reject(error) : resolve(value)));
});

return {
  readFile,
  writeFile,
  stat,
  Stats,
  promises: {
    readFile: (path, options) => promiseOf((done) => readFile(path, options, done)),
    writeFile: (path, data, options) => promiseOf((done) => writeFile(path, data, options, done)),
    stat: (path, options) => promiseOf((done) => stat(path, options, done)),
  },
};
