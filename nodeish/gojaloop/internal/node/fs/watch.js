// watch, with events and as an async iterator.

const binding = require('./binding');
const EventEmitter = require('../events/index.js');
const { checkObject, checkOneOf } = require('../errors/checks.js');
const { toPath, toInteger, booleanOption, signalOption, toOptions, isRaw, encodeName } = require('./arguments.js');
const { iterate } = require('./iterate.js');
const { errors, nextTick, pathText, abortError } = require('./steps.js');

/** @typedef {{ eventType: string, filename: string | Uint8Array | null }} Change */

/** @type {(rule: unknown, name: string) => (filename: string) => unknown} */
function toIgnorer(rule, name) {
  if (typeof rule === 'function') return (filename) => rule(filename);
  if (rule instanceof RegExp) return (filename) => filename.search(rule) >= 0;
  if (typeof rule !== 'string') throw errors().invalidType(name, ['string', 'RegExp', 'Function'], rule);
  if (rule === '') throw errors().invalidValue(name, rule, 'must be a non-empty string');
  const { basename, sep } = require('../path/index.js');
  const matches = require('./pattern.js').matcherOf(rule, sep === '\\');
  return rule.includes('/') ? matches : (filename) => matches(basename(filename));
}

/** @type {(error: unknown, path: string) => unknown} */
function describe(error, path) {
  const described = errors().describeCall(error, 'watch', path);
  return described === error ? error : Object.assign(Object(described), { filename: path });
}

class FSWatcher extends EventEmitter {
  /** @type {import('./binding').NativeWatcher | undefined} */
  #native;

  /**
   * @param {import('./binding').Path} path
   * @param {ReturnType<typeof toOptions>} options
   */
  constructor(path, { encoding, ignore, persistent = true, recursive }) {
    super();
    const rules = Array.isArray(ignore) ? ignore : [ignore].filter((rule) => rule !== undefined && rule !== null);
    const ignorers = rules.map((rule, i) => toIgnorer(rule, rules === ignore ? `options.ignore[${i}]` : 'options.ignore'));
    const isRecursive = booleanOption({ recursive: recursive ?? false }, 'recursive');
    /** @type {Parameters<typeof binding.watch>[0]} */
    const listener = (error, change) => {
      if (error) {
        this.#native = undefined;
        this.emit('error', describe(error, pathText(path)));
        return;
      }
      const [renamed, name] = change;
      if (name !== null && ignorers.some((ignores) => ignores(String(encodeName(name, 'utf8'))))) return;
      this.emit('change', renamed ? 'rename' : 'change', name === null ? null : encodeName(name, encoding));
    };
    try {
      this.#native = binding.watch(listener, path, isRecursive, isRaw(encoding));
    } catch (error) {
      throw describe(error, pathText(path));
    }
    if (!persistent) this.unref();
  }

  close() {
    if (this.#native === undefined) return;
    binding.controlWatcher(this.#native, 'close');
    this.#native = undefined;
    nextTick(() => { this.emit('close'); });
  }

  ref() {
    if (this.#native) binding.controlWatcher(this.#native, 'ref');
    return this;
  }

  unref() {
    if (this.#native) binding.controlWatcher(this.#native, 'unref');
    return this;
  }
}

/** @type {(given: unknown, options?: unknown, listener?: unknown) => FSWatcher} */
function watch(given, givenOptions, givenListener) {
  const listener = typeof givenOptions === 'function' ? givenOptions : givenListener;
  const options = toOptions(givenOptions);
  const signal = signalOption(options);
  const watcher = new FSWatcher(toPath(given, 'filename'), options);
  const close = () => watcher.close();
  if (listener) watcher.on('change', /** @type {() => void} */ (listener));
  if (signal?.aborted) {
    nextTick(close);
  } else if (signal) {
    signal.addEventListener('abort', close);
    watcher.once('close', () => signal.removeEventListener('abort', close));
  }
  return watcher;
}

/** @type {(given: unknown, options?: unknown) => AsyncIterableIterator<Change>} */
function changesOf(given, givenOptions = {}) {
  /** @type {Change[]} */
  const queue = [];
  /** @type {FSWatcher | undefined} */
  let watcher;
  /** @type {import('./arguments.js').Signal | undefined} */
  let signal;
  /** @type {unknown} */
  let failure;
  let wake = () => {};

  function start() {
    checkObject(givenOptions, 'options');
    const options = toOptions(givenOptions);
    const { maxQueue = 2048, overflow = 'ignore' } = options;
    const limit = toInteger(maxQueue, 'options.maxQueue');
    checkOneOf(overflow, 'options.overflow', ['ignore', 'error']);
    booleanOption(options, 'persistent');
    signal = signalOption(options);
    if (signal?.aborted) throw abortError(signal);
    const started = watch(given, options, (/** @type {string} */ eventType, /** @type {Change['filename']} */ filename) => {
      if (queue.length < limit) queue.push(Object.assign(Object.create(null), { eventType, filename }));
      else if (overflow === 'ignore') require('../process/index.js').emitWarning('fs.watch maxQueue exceeded');
      else failure = errors().codedError(Error, 'ERR_FS_WATCH_QUEUE_OVERFLOW', `fs.watch() queued more than ${limit} events`);
      wake();
    });
    started.on('close', () => wake());
    started.on('error', (/** @type {unknown} */ error) => {
      failure = error;
      wake();
    });
    return started;
  }

  return iterate(async () => {
    watcher ??= start();
    for (;;) {
      if (signal?.aborted) throw abortError(signal);
      if (failure) throw failure;
      const change = queue.shift();
      if (change) return change;
      await new Promise((resolve) => { wake = () => resolve(undefined); });
    }
  }, () => watcher?.close());
}

module.exports = { watch, changesOf };
