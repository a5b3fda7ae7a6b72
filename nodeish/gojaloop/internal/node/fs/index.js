// readFile, writeFile and stat, with callbacks and with promises.
const binding = require('../old/binding').all();
const { checkType, invalidType, invalidValue } = require('../errors/old.js');
const Buffer = require('../buffer/old.js');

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

function toOptions(given, flags) {
  if (typeof given === 'string') given = { encoding: given };
  else if (given === undefined || given === null || typeof given === 'function') given = {};
  else if (typeof given !== 'object') throw invalidType('options', 'one of type string or object', given);
  const flag = given.flag || flags[0];
  if (!flags.includes(flag)) throw invalidValue('options.flag', `can only be '${flags.join("' or '")}'`, flag);
  const encoding = given.encoding && given.encoding !== 'buffer' ? given.encoding : undefined;
  if (encoding && !Buffer.isEncoding(encoding)) throw invalidValue('encoding', 'is invalid encoding', encoding);
  return { encoding, flag, mode: typeof given.mode === 'string' ? parseInt(given.mode, 8) : given.mode ?? 0o666 };
}

function systemError(failure, syscall, path) {
  if (!Array.isArray(failure)) return failure;
  const [errno, code, text] = failure;
  const error = new Error(`${code}: ${text}, ${syscall}${path === undefined ? '' : ` '${path}'`}`);
  return Object.assign(error, { errno, code, syscall }, path === undefined ? {} : { path });
}

function readFile(path, options, callback = options) {
  checkType(callback, 'cb', 'function');
  const { encoding } = toOptions(options, ['r']);
  path = toPath(path);
  binding.readFile(path, (failure, data) => {
    if (!failure) callback(null, encoding ? Buffer.from(data).toString(encoding) : Buffer.from(data));
    else callback(failure[1] === 'EISDIR' ? systemError(failure, 'read') : systemError(failure, 'open', path));
  });
}

function writeFile(path, data, options, callback = options) {
  checkType(callback, 'cb', 'function');
  const { encoding, flag, mode } = toOptions(options, ['w', 'a']);
  if (typeof data === 'string') data = Buffer.from(data, encoding);
  else if (ArrayBuffer.isView(data)) data = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  else throw invalidType('data', 'of type string or an instance of Buffer, TypedArray, or DataView', data);
  path = toPath(path);
  binding.writeFile(path, data, flag === 'a', mode, (failure) => {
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

module.exports = {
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
