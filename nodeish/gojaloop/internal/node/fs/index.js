// Module fs: the callback and synchronous forms of the operations.

const binding = require('./binding');
const { lazily } = require('../bootstrap/lazily.js');
const { checkFunction } = require('../errors/checks.js');
const { toPath, toSeconds } = require('./arguments.js');
const descriptors = require('./descriptors.js');
const paths = require('./paths.js');
const { Stats, Dirent } = require('./stats.js');
const { errors, codeOf, runSync, runPromised, runWithCallback, named, syncForm, callbackForm } = require('./steps.js');

/** @typedef {import('./steps.js').Operation} Operation */

const promisified = Symbol.for('nodejs.util.promisify.custom');
const streams = () => require('./streams.js');
const watching = () => require('./watch.js');

let hasWarnedOfType = false;

/**
 * @param {unknown} path
 * @param {boolean} [warns]
 */
function pathOrNothing(path, warns) {
  try {
    return toPath(path);
  } catch (error) {
    if (warns && !hasWarnedOfType && codeOf(error) === 'ERR_INVALID_ARG_TYPE') {
      hasWarnedOfType = true;
      require('../process/index.js').emitWarning('Passing invalid argument types to fs.existsSync is deprecated', 'DeprecationWarning', 'DEP0187');
    }
    return '';
  }
}

/** @type {(path: unknown, callback: unknown) => void} */
function exists(path, callback) {
  checkFunction(callback, 'cb');
  binding.exists((_, found) => callback(found), pathOrNothing(path));
}
Object.defineProperty(exists, promisified, { value: named('exists', (/** @type {unknown} */ path) => new Promise((resolve) => { exists(path, resolve); })) });

/** @param {unknown} error */
function rethrow(error) {
  if (error) throw error;
}

/** @type {Record<string, unknown>} */
const fs = {};

/** @type {Record<string, Operation>} */
const operations = {
  ...paths.operations,
  ...descriptors.operations,
  opendir: (path, options) => require('./dir.js').opendir(path, options),
  cp: (src, dest, options) => require('./cp.js').cp(src, dest, options),
  glob: (pattern, options) => require('./glob.js').glob(pattern, options),
};
for (const name of Object.keys(operations)) {
  fs[name] = callbackForm(name, operations[name]);
  fs[`${name}Sync`] = syncForm(`${name}Sync`, operations[name]);
}
Object.assign(Object(fs.realpath), { native: callbackForm('native', paths.nativeRealpath) });
Object.assign(Object(fs.realpathSync), { native: syncForm('native', paths.nativeRealpath) });

Object.assign(fs, {
  ...require('./transfers.js'),
  /** @type {(fd: unknown, callback?: unknown) => void} */
  close(fd, callback = rethrow) { runWithCallback(descriptors.operations.close(fd), callback); },
  exists,
  /** @param {unknown} path */
  existsSync: (path) => binding.exists(undefined, pathOrNothing(path, true)),
  /** @type {(prefix: unknown, options?: unknown) => object} */
  mkdtempDisposableSync(prefix, options) {
    const { path, removal } = runSync(require('./dir.js').makeDisposable(prefix, options));
    const remove = () => runSync(removal());
    return { path, remove, [Symbol.dispose]: remove };
  },
  /** @type {(path: unknown, options?: { type?: string }) => Promise<unknown>} */
  async openAsBlob(path, { type = '' } = {}) {
    const content = await runPromised(() => descriptors.operations.readFile(toPath(path)));
    return new (require('../buffer/index.js').Blob)([content], { type });
  },
  /** @type {(path: unknown, options?: unknown) => object} */
  createReadStream: function createReadStream(path, options) { return streams().createReadStream(path, options); },
  /** @type {(path: unknown, options?: unknown) => object} */
  createWriteStream: function createWriteStream(path, options) { return streams().createWriteStream(path, options); },
  /** @type {(path: unknown, options?: unknown, listener?: unknown) => object} */
  watch: (path, options, listener) => watching().watch(path, options, listener),
  /** @type {(path: unknown, options?: unknown, listener?: unknown) => object} */
  watchFile: (path, options, listener) => require('./poll.js').watchFile(path, options, listener),
  /** @type {(path: unknown, listener?: unknown) => void} */
  unwatchFile: (path, listener) => require('./poll.js').unwatchFile(path, listener),
  Utf8Stream: function Utf8Stream() { throw errors().notImplemented('fs.Utf8Stream'); },
  Stats,
  Dirent,
  constants: require('./constants.js'),
  _toUnixTimestamp: toSeconds,
});

module.exports = lazily(fs, {
  promises: () => require('./promises.js'),
  Dir: () => require('./dir.js').Dir,
  ReadStream: () => streams().ReadStream,
  WriteStream: () => streams().WriteStream,
  FileReadStream: () => streams().ReadStream,
  FileWriteStream: () => streams().WriteStream,
});
