// The operations on a path.

const binding = require('./binding');
const { checkObject } = require('../errors/checks.js');
const {
  maxInt32, maxUint32, isObject, toPath, toInteger, toOwner, toMode, toThreeBits, toSeconds, booleanOption, toOptions, isRaw, encodeName,
} = require('./arguments.js');
const { S_IFDIR, S_IFLNK } = require('./constants.js');
const { statsOf, StatFs, direntOf } = require('./stats.js');
const { bufferClass, errors, pathText, codeOf, call } = require('./steps.js');

/** @typedef {import('./binding').Path} Path */
/**
 * @template T
 * @typedef {import('./steps.js').Steps<T>} Steps
 */

/** @type {Record<string, number>} */
const errnos = { EEXIST: 17, ENOTDIR: 20, EISDIR: 21, EINVAL: 22 };

/**
 * Makes the error with which rm or cp refuses.
 * @param {string} code
 * @param {string} summary
 * @param {{ syscall: string, code: string, message: string, path: string }} cause
 */
function refusal(code, summary, cause) {
  const { syscall, path } = cause;
  const errno = errnos[cause.code];
  const message = `${summary}: ${syscall} returned ${cause.code} (${cause.message}) ${path}`;
  const error = errors().codedError(Error, code, message, { info: { ...cause, errno }, errno, syscall, path });
  return Object.defineProperty(error, 'name', { value: 'SystemError', writable: true, configurable: true });
}

/**
 * @param {boolean} follow
 * @returns {(given: unknown, options?: unknown) => Steps<import('./stats.js').Status | undefined>}
 */
const statting = (follow) => function* (given, options) {
  const path = toPath(given);
  const bigint = isObject(options) && options.bigint === true;
  const mayBeMissing = isObject(options) && options.throwIfNoEntry === false;
  const fields = yield* call(follow ? 'stat' : 'lstat', (done) => binding.stat(done, path, follow, bigint, mayBeMissing), path);
  return fields && statsOf(fields);
};

/** @type {(given: unknown, options?: unknown) => Steps<InstanceType<typeof StatFs>>} */
function* statfs(given, options) {
  const path = toPath(given);
  return new StatFs(yield* call('statfs', (done) => binding.statfs(done, path, isObject(options) && options.bigint === true), path));
}

/** @type {(given: unknown, mode?: unknown) => Steps<void>} */
function access(given, mode) {
  const path = toPath(given);
  const wanted = toThreeBits(mode);
  return call('access', (done) => binding.access(done, path, wanted), path);
}

/**
 * @param {'readlink' | 'realpath'} name
 * @param {string} [syscall]
 * @returns {(given: unknown, options?: unknown) => Steps<string | Uint8Array>}
 */
const resolving = (name, syscall = name) => function* (given, options) {
  const { encoding } = toOptions(options);
  // Node's own walk starts from path.resolve, for which nothing means the working directory.
  const path = toPath(given) || (syscall === 'lstat' ? '.' : '');
  return encodeName(yield* call(syscall, (done) => binding[name](done, path, isRaw(encoding)), path), encoding);
};

let hasWarnedOfTemplate = false;

/** @type {(given: unknown, options?: unknown) => Steps<string | Uint8Array>} */
function* mkdtemp(given, options) {
  const { encoding } = toOptions(options);
  const prefix = toPath(given, 'prefix');
  if (!hasWarnedOfTemplate && pathText(prefix).endsWith('X')) {
    hasWarnedOfTemplate = true;
    require('../process/index.js').emitWarning('mkdtemp() templates ending with X are not portable. For details see: https://nodejs.org/api/fs.html');
  }
  return encodeName(yield* call('mkdtemp', (done) => binding.mkdtemp(done, prefix, isRaw(encoding)), `${pathText(prefix)}XXXXXX`), encoding);
}

/** @type {(given: unknown, mode: unknown) => Steps<void>} */
function chmod(given, mode) {
  const path = toPath(given);
  const bits = toMode(mode);
  return call('chmod', (done) => binding.chmod(done, path, bits), path);
}

/** @type {(follow: boolean) => (given: unknown, uid: unknown, gid: unknown) => Steps<void>} */
const owning = (follow) => (given, uid, gid) => {
  const path = toPath(given);
  const user = toOwner(uid, 'uid');
  const group = toOwner(gid, 'gid');
  return call(follow ? 'chown' : 'lchown', (done) => binding.chown(done, path, user, group, follow), path);
};

/** @type {(follow: boolean) => (given: unknown, atime: unknown, mtime: unknown) => Steps<void>} */
const dating = (follow) => (given, atime, mtime) => {
  const path = toPath(given);
  const accessed = toSeconds(atime);
  const modified = toSeconds(mtime);
  return call(follow ? 'utime' : 'lutime', (done) => binding.utime(done, path, accessed, modified, follow), path);
};

/** @type {(given: unknown, options?: unknown) => Steps<string | undefined>} */
function* mkdir(given, options) {
  const path = toPath(given);
  const recursive = isObject(options) && booleanOption(options, 'recursive');
  const mode = toMode(isObject(options) ? options.mode : options, 0o777);
  const first = yield* call('mkdir', (done) => binding.mkdir(done, path, mode, recursive), path);
  return first && require('../path/index.js').toNamespacedPath(first);
}

/** @type {(given: unknown, options?: unknown) => Steps<void>} */
function rmdir(given, options = {}) {
  const path = toPath(given);
  checkObject(options, 'options');
  const recursive = Reflect.get(options, 'recursive');
  if (recursive !== undefined) throw errors().invalidValue('options.recursive', recursive, 'is no longer supported');
  return call('rmdir', (done) => binding.rmdir(done, path), path);
}

/** @type {(given: unknown) => Steps<void>} */
function unlink(given) {
  const path = toPath(given);
  return call('unlink', (done) => binding.unlink(done, path), path);
}

/** @type {(given: unknown, options?: unknown) => Steps<void>} */
function* rm(given, options = {}) {
  const path = toPath(given);
  checkObject(options, 'options');
  const settings = { maxRetries: 0, retryDelay: 100, ...options };
  const force = booleanOption(settings, 'force');
  const recursive = booleanOption(settings, 'recursive');
  const retryDelay = toInteger(settings.retryDelay, 'options.retryDelay', 0, maxInt32);
  const maxRetries = toInteger(settings.maxRetries, 'options.maxRetries', 0, maxUint32);
  for (let tries = 1; ; tries++) {
    try {
      yield (done) => binding.rm(done, path, recursive);
      return;
    } catch (error) {
      const code = String(codeOf(error));
      if (code === 'ENOENT' && force) return;
      if (code === 'EISDIR') throw refusal('ERR_FS_EISDIR', 'Path is a directory', { syscall: 'rm', code, message: 'is a directory', path: pathText(path) });
      if (!recursive || tries > maxRetries || !['EBUSY', 'EMFILE', 'ENFILE', 'ENOTEMPTY', 'EPERM'].includes(code)) {
        throw errors().describeCall(error, code === 'ENOENT' || code === 'ENOTDIR' ? 'lstat' : 'rm', pathText(path));
      }
    }
    yield (done) => binding.pause(done, Math.min(tries * retryDelay, maxInt32));
  }
}

/** @type {(name: 'rename' | 'link', firstName: string) => (first: unknown, second: unknown) => Steps<void>} */
const renaming = (name, firstName) => (first, second) => {
  const from = toPath(first, firstName);
  const to = toPath(second, 'newPath');
  return call(name, (done) => binding[name](done, from, to), from, to);
};

/** @type {(target: unknown, given: unknown, type?: unknown) => Steps<void>} */
function symlink(target, given, type) {
  const kind = [null, 'file', 'dir', 'junction'].findIndex((name) => name === (type ?? null));
  if (kind < 0) throw errors().invalidValue('type', type, "must be one of: 'dir', 'file', 'junction', null, undefined");
  const text = toPath(target, 'target');
  const path = toPath(given);
  return call('symlink', (done) => binding.symlink(done, text, path, kind), text, path);
}

/** @type {(src: unknown, dest: unknown, mode?: unknown) => Steps<void>} */
function copyFile(src, dest, mode) {
  const from = toPath(src, 'src');
  const to = toPath(dest, 'dest');
  const flags = toThreeBits(mode);
  return call('copyfile', (done) => binding.copyfile(done, from, to, flags), from, to);
}

const stat = statting(true);

/** @type {(given: unknown, options?: unknown) => Steps<unknown[]>} */
function* readdir(given, options) {
  const { encoding, withFileTypes, recursive } = toOptions(options);
  const path = toPath(given);
  if (booleanOption({ recursive: recursive ?? false }, 'recursive')) return yield* readTree(pathText(path), encoding, Boolean(withFileTypes));
  const [names, types] = yield* call('scandir', (done) => binding.readdir(done, path, isRaw(encoding)), path);
  if (withFileTypes) return names.map((name, i) => direntOf(encodeName(name, encoding), types[i], path));
  return isRaw(encoding) ? names.map((name) => encodeName(name, encoding)) : names;
}

/** @type {(root: string, encoding: string | undefined, withFileTypes: boolean) => Steps<unknown[]>} */
function* readTree(root, encoding, withFileTypes) {
  const { join, sep } = require('../path/index.js');
  /** @param {string} name */
  const encode = (name) => (isRaw(encoding) ? encodeName(new Uint8Array(bufferClass().from(name)).buffer, encoding) : name);
  const found = [];
  const prefixes = [''];
  for (const prefix of prefixes) {
    const dir = prefix ? join(root, prefix.slice(0, -1)) : root;
    const [names, types] = yield* call('scandir', (done) => binding.readdir(done, dir, false), dir);
    for (let i = 0; i < names.length; i++) {
      const name = String(names[i]);
      found.push(withFileTypes ? direntOf(encode(name), types[i], dir) : encode(prefix + name));
      if (types[i] === S_IFDIR || (types[i] === S_IFLNK && (yield* leadsToFolder(dir + sep + name)))) prefixes.push(prefix + name + sep);
    }
  }
  return found;
}

/** @type {(path: string) => Steps<boolean>} */
function* leadsToFolder(path) {
  try {
    return Boolean((yield* stat(path, { throwIfNoEntry: false }))?.isDirectory());
  } catch {
    return false;
  }
}

const operations = {
  stat, lstat: statting(false), statfs, access, readdir, readlink: resolving('readlink'), realpath: resolving('realpath', 'lstat'),
  mkdtemp, mkdir, rmdir, unlink, rm, rename: renaming('rename', 'oldPath'), link: renaming('link', 'existingPath'), symlink, copyFile,
  chmod, chown: owning(true), lchown: owning(false), utimes: dating(true), lutimes: dating(false),
};

module.exports = { operations, nativeRealpath: resolving('realpath'), refusal, leadsToFolder };
