// Dir, and the temporary folder that removes itself.

const binding = require('./binding');
const { checkFunction } = require('../errors/checks.js');
const { maxInt32, maxUint32, toPath, toInteger, toOptions, isRaw, encodeName } = require('./arguments.js');
const { iterate } = require('./iterate.js');
const { operations } = require('./paths.js');
const { direntOf } = require('./stats.js');
const { errors, nextTick, pathText, call, runSync, runPromised } = require('./steps.js');

/** @typedef {import('./binding').Path} Path */
/** @typedef {ReturnType<typeof direntOf>} Dirent */
/** @typedef {{ encoding?: string, bufferSize: number, recursive: boolean }} Settings */
/**
 * @template T
 * @typedef {import('./steps.js').Steps<T>} Steps
 */

const closedError = () => errors().codedError(Error, 'ERR_DIR_CLOSED', 'Directory handle was closed');

/** @type {(path: Path) => Steps<number>} */
const openFolder = (path) => call('opendir', (done) => binding.opendir(done, path), path);

class Dir {
  #path;
  #settings;
  /** @type {number | null} that of the folder which is being read */
  #fd;
  #current;
  /** @type {string[]} the folders that a recursive Dir has yet to read */
  #below = [];
  /** @type {Dirent[]} the last comes first */
  #entries = [];
  #closed = false;
  #pending = 0;
  /** @type {Promise<unknown>} */
  #turn = Promise.resolve();

  /**
   * @param {number} fd
   * @param {Path} path
   * @param {Settings} settings
   */
  constructor(fd, path, settings) {
    if (fd === undefined || fd === null) throw errors().missingArguments('handle');
    this.#fd = fd;
    this.#path = this.#current = path;
    this.#settings = settings;
  }

  get path() {
    if (!(#path in this)) throw errors().invalidThis('Dir');
    return this.#path;
  }

  /** @returns {Steps<Dirent | null>} */
  * #read() {
    if (this.#closed) throw closedError();
    const { encoding, bufferSize, recursive } = this.#settings;
    while (this.#entries.length === 0) {
      if (this.#fd === null) {
        const next = this.#below.shift();
        if (next === undefined) return null;
        this.#fd = yield* openFolder(this.#current = next);
      }
      const fd = this.#fd;
      const [names, types] = yield* call('readdir', (done) => binding.readEntries(done, fd, bufferSize, isRaw(encoding)), this.#current);
      if (names.length === 0) yield* this.#closeFolder();
      const entries = names.map((name, i) => direntOf(encodeName(name, encoding), types[i], this.#current));
      for (const [i, name] of recursive ? names.entries() : []) {
        if (!entries[i].isDirectory()) continue;
        this.#below.push(require('../path/index.js').join(pathText(this.#current), pathText(encodeName(name, 'utf8'))));
      }
      this.#entries = entries.reverse();
    }
    return this.#entries.pop() ?? null;
  }

  /** @returns {Steps<void>} */
  * #closeFolder() {
    const fd = this.#fd;
    this.#fd = null;
    if (fd !== null) yield* call('closedir', (done) => binding.close(done, fd));
  }

  /** @returns {Steps<void>} */
  * #close() {
    if (this.#closed) throw closedError();
    this.#closed = true;
    yield* this.#closeFolder();
  }

  /**
   * Asynchronous calls wait for each other.
   * @template T
   * @param {Steps<T>} steps
   * @param {unknown} callback
   */
  #later(steps, callback) {
    if (callback !== undefined) checkFunction(callback, 'callback');
    const run = () => runPromised(() => steps);
    const result = (this.#pending++ === 0 ? run() : this.#turn.then(run)).finally(() => { this.#pending--; });
    this.#turn = result.catch(() => {});
    if (callback === undefined) return result;
    result.then((value) => nextTick(() => callback(null, value)), (error) => nextTick(() => callback(error)));
    return undefined;
  }

  /**
   * @template T
   * @param {Steps<T>} steps
   */
  #now(steps) {
    if (this.#pending > 0 && !this.#closed) {
      throw errors().codedError(Error, 'ERR_DIR_CONCURRENT_OPERATION', 'Cannot do synchronous work on directory handle with concurrent asynchronous operations');
    }
    return runSync(steps);
  }

  /** @param {unknown} [callback] */
  read(callback) { return this.#later(this.#read(), callback); }
  /** @param {unknown} [callback] */
  close(callback) { return this.#later(this.#close(), callback); }
  readSync() { return this.#now(this.#read()); }
  closeSync() { this.#now(this.#close()); }

  entries() { return iterate(async () => (await this.read()) ?? null, () => this[Symbol.asyncDispose]()); }
  [Symbol.asyncIterator]() { return this.entries(); }

  [Symbol.dispose]() {
    if (!this.#closed) this.closeSync();
  }

  async [Symbol.asyncDispose]() {
    if (!this.#closed) await this.close();
  }
}

/** @type {(given: unknown, options?: unknown) => Steps<Dir>} */
function* opendir(given, options) {
  const path = toPath(given);
  const { encoding, bufferSize = 32, recursive } = toOptions(options);
  const size = Math.min(toInteger(bufferSize, 'options.bufferSize', 1, maxUint32), maxInt32);
  return new Dir(yield* openFolder(path), path, { encoding, bufferSize: size, recursive: Boolean(recursive) });
}

/**
 * The removal finds the folder also after a change of the working directory.
 * @type {(prefix: unknown, options: unknown) => Steps<{ path: Path, removal: () => Steps<void> }>}
 */
function* makeDisposable(prefix, options) {
  const { resolve } = require('../path/index.js');
  const cwd = resolve();
  const path = yield* operations.mkdtemp(prefix, options);
  return { path, removal: () => operations.rm(resolve(cwd, pathText(path)), { recursive: true, force: true }) };
}

module.exports = { Dir, opendir, makeDisposable };
