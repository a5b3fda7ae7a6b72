// PerformanceObserver.
const { checkArray, checkFunction, checkObject } = require('../errors/checks.js');
const { codedError, illegalConstructor, invalidValue, missingArguments } = require('../errors/index.js');
const { asInterface } = require('../events/webidl.js');
const { setImmediate } = require('../timers/index.js');
const { permit } = require('./entries.js');
const { kept, listeners, select } = require('./timeline.js');

/** @typedef {import('./entries.js').PerformanceEntry} Entry */

// As the standard says, an observer ignores the types that are not in this list.
const supportedTypes = Object.freeze(['function', 'mark', 'measure', 'resource']);

class PerformanceObserverEntryList {
  #entries;

  /**
   * @param {symbol} key
   * @param {Entry[]} entries
   */
  constructor(key, entries) {
    if (key !== permit) throw illegalConstructor();
    this.#entries = entries;
  }

  getEntries() { return select(this.#entries); }

  /** @param {unknown[]} args */
  getEntriesByType(...args) {
    if (args.length === 0) throw missingArguments('type');
    return select(this.#entries, undefined, `${args[0]}`);
  }

  /** @param {unknown[]} args */
  getEntriesByName(...args) {
    if (args.length === 0) throw missingArguments('name');
    return select(this.#entries, `${args[0]}`, args[1] ?? undefined);
  }
}

class PerformanceObserver {
  #callback;
  /** @type {Set<unknown>} */
  #types = new Set();
  /** @type {'single' | 'multiple' | undefined} */
  #manner;
  /** @type {Entry[]} */
  #waiting = [];

  /** @param {unknown} callback */
  constructor(callback) {
    checkFunction(callback, 'callback');
    this.#callback = callback;
  }

  static get supportedEntryTypes() { return supportedTypes; }

  /** @param {Entry} entry */
  #offer = (entry) => {
    if (!this.#types.has(entry.entryType) || this.#waiting.push(entry) > 1) return;
    setImmediate(() => {
      if (this.#waiting.length > 0) this.#callback(new PerformanceObserverEntryList(permit, this.takeRecords()), this);
    });
  };

  /** @param {{ entryTypes?: unknown, type?: unknown, buffered?: unknown }} [options] */
  observe(options = {}) {
    checkObject(options, 'options');
    const { entryTypes, type, buffered } = options;
    if (entryTypes === undefined && type === undefined) {
      throw codedError(TypeError, 'ERR_MISSING_ARGS', 'The "options.entryTypes" and "options.type" arguments must be specified');
    }
    if (entryTypes !== undefined && type !== undefined) throw invalidValue('options.entryTypes', entryTypes, 'can not be set with options.type together');
    const manner = type === undefined ? 'multiple' : 'single';
    if (manner === 'multiple') checkArray(entryTypes, 'options.entryTypes');
    if ((this.#manner ??= manner) !== manner) {
      throw new (require('../events/exception.js').DOMException)(`PerformanceObserver can not change to ${manner} observations`, 'InvalidModificationError');
    }
    if (Array.isArray(entryTypes)) this.#types = new Set(entryTypes);
    else this.#types.add(type);
    listeners.add(this.#offer);
    if (manner === 'single' && buffered) select(kept(), undefined, type).forEach(this.#offer);
  }

  disconnect() {
    listeners.delete(this.#offer);
    this.#types.clear();
    this.#manner = undefined;
    this.#waiting = [];
  }

  takeRecords() { return this.#waiting.splice(0); }
}

asInterface(PerformanceObserver);
asInterface(PerformanceObserverEntryList);

module.exports = { PerformanceObserver, PerformanceObserverEntryList };
