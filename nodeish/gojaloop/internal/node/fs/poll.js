// watchFile and unwatchFile. Each look is a stat of the module's own, so the grants hold for every one.

const binding = require('./binding');
const EventEmitter = require('../events/index.js');
const { checkFunction } = require('../errors/checks.js');
const { resolve } = require('../path/index.js');
const { setTimeout, clearTimeout } = require('../timers/index.js');
const { maxInt32, maxUint32, isObject, toPathText, toInteger } = require('./arguments.js');
const { statsOf } = require('./stats.js');
const { nextTick, codeOf } = require('./steps.js');

/** @typedef {import('./binding').StatusFields} StatusFields */

/** @type {Map<string, StatWatcher>} */
const watchers = new Map();

/** Of the fields: all but nlink, rdev, blksize, blocks and atime. */
const compared = [0, 1, 3, 4, 7, 8, 11, 12, 13];

class StatWatcher extends EventEmitter {
  #path;
  #interval;
  #bigint;
  #holdsLoop = true;
  #stopped = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {StatusFields} the last that was seen of the file */
  #previous;
  #isMissing = false;

  /**
   * @param {string} path
   * @param {number} interval
   * @param {boolean} bigint
   */
  constructor(path, interval, bigint) {
    super();
    this.#path = path;
    this.#interval = Math.min(interval, maxInt32);
    this.#bigint = bigint;
    this.#previous = this.#nothing();
    let first;
    try {
      first = binding.stat(undefined, path, true, bigint, true);
    } catch (error) {
      if (codeOf(error) === 'ERR_ACCESS_DENIED') throw error;
    }
    if (first === undefined) {
      this.#look();
    } else {
      this.#previous = first;
      this.#wait();
    }
  }

  /** @returns {StatusFields} */
  #nothing() { return Array(14).fill(this.#bigint ? 0n : 0); }

  #wait() {
    this.#timer = setTimeout(() => this.#look(), this.#interval);
    if (!this.#holdsLoop) this.#timer.unref();
  }

  #look() {
    binding.stat((_, value) => {
      if (this.#stopped) return;
      const current = /** @type {StatusFields | undefined} */ (value);
      const previous = this.#previous;
      const hasChanged = current ? this.#isMissing || compared.some((i) => current[i] !== previous[i]) : !this.#isMissing;
      this.#isMissing = !current;
      this.#previous = current ?? previous;
      this.#wait();
      if (hasChanged) this.emit('change', statsOf(current ?? this.#nothing()), statsOf(previous));
    }, this.#path, true, this.#bigint, true);
  }

  stop() {
    if (this.#stopped) return;
    this.#stopped = true;
    clearTimeout(this.#timer);
    watchers.delete(this.#path);
    nextTick(() => { this.emit('stop'); });
  }

  ref() {
    this.#holdsLoop = true;
    this.#timer?.ref();
    return this;
  }

  unref() {
    this.#holdsLoop = false;
    this.#timer?.unref();
    return this;
  }
}

/** @type {(given: unknown, options?: unknown, listener?: unknown) => StatWatcher} */
function watchFile(given, options, givenListener) {
  const path = resolve(toPathText(given));
  const listener = isObject(options) ? givenListener : options ?? givenListener;
  checkFunction(listener, 'listener');
  const { interval = 5007, persistent = true, bigint } = isObject(options) ? options : {};
  let watcher = watchers.get(path);
  if (watcher === undefined) {
    watcher = new StatWatcher(path, toInteger(interval, 'interval', 0, maxUint32), Boolean(bigint));
    watchers.set(path, watcher);
    if (!persistent) watcher.unref();
  }
  watcher.on('change', /** @type {() => void} */ (listener));
  return watcher;
}

/** @type {(given: unknown, listener?: unknown) => void} */
function unwatchFile(given, listener) {
  const watcher = watchers.get(resolve(toPathText(given)));
  if (watcher === undefined) return;
  if (typeof listener === 'function') watcher.removeListener('change', /** @type {() => void} */ (listener));
  else watcher.removeAllListeners('change');
  if (watcher.listenerCount('change') === 0) watcher.stop();
}

module.exports = { watchFile, unwatchFile };
