// Stats, BigIntStats, StatFs and Dirent.

const { S_IFMT, S_IFREG, S_IFDIR, S_IFLNK, S_IFIFO, S_IFSOCK, S_IFCHR, S_IFBLK } = require('./constants.js');

/**
 * @typedef {object} Status what the module itself uses of a Stats
 * @property {number} dev
 * @property {number} ino
 * @property {number} mode
 * @property {number} size
 * @property {number} atimeMs
 * @property {number} mtimeMs
 * @property {() => boolean} isDirectory
 * @property {() => boolean} isSymbolicLink
 * @property {() => boolean} isSocket
 * @property {() => boolean} isFIFO
 */
/** @typedef {Record<string, unknown>} Fields */

/** The types of file, each at the index of its UV_DIRENT constant. */
const types = [0, S_IFREG, S_IFDIR, S_IFLNK, S_IFIFO, S_IFSOCK, S_IFCHR, S_IFBLK];
const kType = Symbol('type');

class FileType {
  /** @returns {number} */
  _type() { return Number(Reflect.get(this, 'mode')) & S_IFMT; }
  isFile() { return this._type() === S_IFREG; }
  isDirectory() { return this._type() === S_IFDIR; }
  isSymbolicLink() { return this._type() === S_IFLNK; }
  isFIFO() { return this._type() === S_IFIFO; }
  isSocket() { return this._type() === S_IFSOCK; }
  isCharacterDevice() { return this._type() === S_IFCHR; }
  isBlockDevice() { return this._type() === S_IFBLK; }
}

class Dirent extends FileType {
  /**
   * @param {string | Uint8Array} name
   * @param {number} type a UV_DIRENT constant
   * @param {string | Uint8Array} parentPath
   */
  constructor(name, type, parentPath) {
    super();
    this.name = name;
    this.parentPath = parentPath;
    this[kType] = type;
  }

  /** @override */
  _type() { return types[this[kType]]; }
}

/** @type {(name: string | Uint8Array, mode: number, parentPath: string | Uint8Array) => Dirent} */
const direntOf = (name, mode, parentPath) => new Dirent(name, types.indexOf(mode & S_IFMT), parentPath);

// The dates are made at first use, since few scripts read them.
const dated = Object.create(FileType.prototype);
for (const name of ['atime', 'mtime', 'ctime', 'birthtime']) {
  /** @type {(this: Fields, value: unknown) => unknown} */
  const set = function (value) {
    Reflect.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
    return value;
  };
  /** @this {Fields} */
  const get = function () { return set.call(this, new Date(Math.round(Number(this[`${name}Ms`])))); };
  Object.defineProperty(dated, name, { get, set, enumerable: true, configurable: true });
}

/**
 * @param {Fields} stats
 * @param {readonly unknown[]} fields
 */
function fill(stats, fields) {
  stats.dev = fields[0];
  stats.mode = fields[1];
  stats.nlink = fields[2];
  stats.uid = fields[3];
  stats.gid = fields[4];
  stats.rdev = fields[5];
  stats.blksize = fields[6];
  stats.ino = fields[7];
  stats.size = fields[8];
  stats.blocks = fields[9];
  stats.atimeMs = fields[10];
  stats.mtimeMs = fields[11];
  stats.ctimeMs = fields[12];
  stats.birthtimeMs = fields[13];
  return stats;
}

let hasWarned = false;

/**
 * @this {Fields | undefined}
 * @param {unknown[]} fields
 */
function Stats(...fields) {
  if (!hasWarned) {
    hasWarned = true;
    require('../process/index.js').emitWarning('fs.Stats constructor is deprecated.', 'DeprecationWarning', 'DEP0180');
  }
  if (this instanceof FileType) fill(/** @type {Fields} */ (this), fields);
}
Object.setPrototypeOf(Stats.prototype, dated);

function BigIntStats() {}
Object.setPrototypeOf(BigIntStats.prototype, dated);

/**
 * @param {import('./binding').StatusFields} fields
 * @returns {Status}
 */
function statsOf(fields) {
  if (typeof fields[0] === 'number') return /** @type {Status} */ (fill(Object.create(Stats.prototype), fields));
  const times = fields.slice(10).map(BigInt);
  const stats = fill(Object.create(BigIntStats.prototype), [...fields.slice(0, 10), ...times.map((time) => time / 1000000n)]);
  [stats.atimeNs, stats.mtimeNs, stats.ctimeNs, stats.birthtimeNs] = times;
  return /** @type {Status} */ (stats);
}

class StatFs {
  /** @param {number[] | bigint[]} fields */
  constructor(fields) {
    const [type, bsize, blocks, bfree, bavail, files, ffree] = fields;
    Object.assign(this, { type, bsize, blocks, bfree, bavail, files, ffree });
  }
}

module.exports = { Stats, statsOf, StatFs, Dirent, direntOf };
