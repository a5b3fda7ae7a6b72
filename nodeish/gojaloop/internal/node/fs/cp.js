// cp.

const { checkBoolean, checkFunction, checkObject } = require('../errors/checks.js');
const { basename, dirname, join, resolve, sep } = require('../path/index.js');
const { toPathText, toThreeBits } = require('./arguments.js');
const { operations: { stat, lstat, realpath, readdir, readlink, mkdir, symlink, unlink, copyFile, chmod, utimes }, refusal, leadsToFolder } = require('./paths.js');
const { errors, nextTick, codeOf, wait } = require('./steps.js');

/** @typedef {import('./stats.js').Status} Status */
/** @typedef {ReturnType<typeof toSettings>} Settings */
/**
 * @template T
 * @typedef {import('./steps.js').Steps<T>} Steps
 */

/** @param {unknown} given */
function toSettings(given) {
  checkObject(given, 'options');
  /** @type {import('./arguments.js').Options} */
  const options = {
    dereference: false, errorOnExist: false, force: true, preserveTimestamps: false, recursive: false, verbatimSymlinks: false, ...given,
  };
  const { filter } = options;
  if (filter !== undefined) checkFunction(filter, 'options.filter');
  /** @param {string} name */
  const flag = (name) => {
    const value = options[name];
    checkBoolean(value, `options.${name}`);
    return value;
  };
  const settings = {
    dereference: flag('dereference'),
    errorOnExist: flag('errorOnExist'),
    force: flag('force'),
    preserveTimestamps: flag('preserveTimestamps'),
    recursive: flag('recursive'),
    verbatimSymlinks: flag('verbatimSymlinks'),
    mode: toThreeBits(options.mode),
    filter,
  };
  if (settings.dereference && settings.verbatimSymlinks) {
    throw errors().codedError(TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', 'Option "dereference" cannot be used in combination with option "verbatimSymlinks"');
  }
  return settings;
}

/** @type {(code: string, summary: string, cause: string, message: string, path: string) => Error} */
const refuse = (code, summary, cause, message, path) => refusal(code, summary, { syscall: 'cp', code: cause, message, path });
/** @type {(message: string, dest: string) => Error} */
const invalid = (message, dest) => refuse('ERR_FS_CP_EINVAL', 'Invalid src or dest', 'EINVAL', message, dest);
/** @param {string} dest */
const taken = (dest) => refuse('ERR_FS_CP_EEXIST', 'Target already exists', 'EEXIST', `${dest} already exists`, dest);

/** @returns {never} */
function refusePromise() {
  throw errors().codedError(TypeError, 'ERR_INVALID_RETURN_VALUE', 'Expected boolean to be returned from the "filter" function but got an instance of Promise.');
}

/** @type {(dir: string, path: string) => boolean} */
const contains = (dir, path) => join(resolve(path), sep).startsWith(join(resolve(dir), sep));

/**
 * Resolves the links above path, as far as its folders exist and are granted.
 * @type {(path: string) => Steps<string>}
 */
function* locate(path) {
  const parent = dirname(path);
  if (parent === path) return path;
  try {
    return join(String(yield* realpath(parent)), basename(path));
  } catch {
    return join(yield* locate(parent), basename(path));
  }
}

/**
 * Copies one entry. Only the first can lack its folder, or lie inside its source.
 * @type {(src: string, dest: string, settings: Settings, isFirst: boolean) => Steps<void>}
 */
function* copy(src, dest, settings, isFirst) {
  if (settings.filter && !(yield* wait(settings.filter(src, dest), refusePromise))) return;
  const look = settings.dereference ? stat : lstat;
  const source = /** @type {Status} */ (yield* look(src));
  let existing;
  try {
    existing = yield* look(dest, { throwIfNoEntry: false });
  } catch (error) {
    if (codeOf(error) !== 'ERR_ACCESS_DENIED') throw error; // it may still be writable
  }
  if (existing && (yield* areSame(src, source, dest, existing, look))) throw invalid('src and dest cannot be the same', dest);
  if (existing && source.isDirectory() && !existing.isDirectory()) {
    throw refuse('ERR_FS_CP_DIR_TO_NON_DIR', 'Cannot overwrite non-directory with directory', 'EISDIR', `cannot overwrite non-directory ${dest} with directory ${src}`, dest);
  }
  if (existing?.isDirectory() && !source.isDirectory()) {
    throw refuse('ERR_FS_CP_NON_DIR_TO_DIR', 'Cannot overwrite directory with non-directory', 'ENOTDIR', `cannot overwrite directory ${dest} with non-directory ${src}`, dest);
  }
  if (source.isSocket()) throw refuse('ERR_FS_CP_SOCKET', 'Cannot copy a socket file', 'EINVAL', `cannot copy a socket file: ${dest}`, dest);
  if (source.isFIFO()) throw refuse('ERR_FS_CP_FIFO_PIPE', 'Cannot copy a FIFO pipe', 'EINVAL', `cannot copy a FIFO pipe: ${dest}`, dest);
  if (isFirst && source.isDirectory()) {
    if (contains(String(yield* realpath(src)), yield* locate(resolve(dest)))) throw invalid(`cannot copy ${src} to a subdirectory of self ${dest}`, dest);
    if (!settings.recursive) throw refuse('ERR_FS_EISDIR', 'Path is a directory', 'EISDIR', `${src} is a directory (not copied)`, src);
  }
  if (source.isDirectory()) {
    yield* copyFolder(src, source, dest, existing, settings);
    return;
  }
  if (isFirst && !existing) yield* mkdir(dirname(dest), { recursive: true });
  if (source.isSymbolicLink()) yield* copyLink(src, dest, existing, settings);
  else yield* copyContent(src, source, dest, existing, settings);
}

/**
 * A number cannot hold every inode, so equal ones are looked at again.
 * @type {(src: string, source: Status, dest: string, existing: Status, look: typeof stat) => Steps<boolean>}
 */
function* areSame(src, source, dest, existing, look) {
  if (source.dev !== existing.dev || source.ino !== existing.ino) return false;
  return (yield* look(src, { bigint: true }))?.ino === (yield* look(dest, { bigint: true }))?.ino;
}

/** @type {(src: string, source: Status, dest: string, existing: Status | undefined, settings: Settings) => Steps<void>} */
function* copyFolder(src, source, dest, existing, settings) {
  if (existing && settings.errorOnExist && !settings.force) throw taken(dest);
  const isNew = !existing && (yield* mkdir(dest, { recursive: true })) !== undefined;
  for (const name of yield* readdir(src)) yield* copy(join(src, String(name)), join(dest, String(name)), settings, false);
  if (isNew) yield* chmod(dest, source.mode);
}

/** @type {(src: string, source: Status, dest: string, existing: Status | undefined, settings: Settings) => Steps<void>} */
function* copyContent(src, source, dest, existing, settings) {
  if (existing && !settings.force) {
    if (settings.errorOnExist) throw taken(dest);
    return;
  }
  if (existing) yield* unlink(dest);
  const exclusive = 1;
  yield* copyFile(src, dest, settings.force ? settings.mode : settings.mode | exclusive);
  if (settings.preserveTimestamps) yield* utimes(dest, new Date(Math.round(source.atimeMs)), new Date(Math.round(source.mtimeMs)));
}

/** @type {(src: string, dest: string, existing: Status | undefined, settings: Settings) => Steps<void>} */
function* copyLink(src, dest, existing, settings) {
  const text = String(yield* readlink(src));
  const target = resolve(dirname(src), text);
  if (existing?.isSymbolicLink()) {
    const replaced = resolve(dirname(dest), String(yield* readlink(dest)));
    if (contains(target, replaced) && (yield* leadsToFolder(src))) throw invalid(`cannot copy ${target} to a subdirectory of self ${replaced}`, dest);
    if (contains(replaced, target) && (yield* leadsToFolder(dest))) {
      throw refuse('ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY', 'Cannot overwrite symlink in subdirectory of self', 'EINVAL', `cannot overwrite ${replaced} with ${target}`, dest);
    }
    yield* unlink(dest);
  }
  yield* symlink(settings.verbatimSymlinks ? text : target, dest);
}

/** @type {(src: unknown, dest: unknown, options?: unknown) => Steps<void>} */
function* cp(src, dest, options = {}) {
  const settings = toSettings(options);
  const from = toPathText(src, 'src');
  const to = toPathText(dest, 'dest');
  yield (done) => done && nextTick(done, null); // what the filter throws goes to the callback
  yield* copy(from, to, settings, true);
}

module.exports = { cp };
