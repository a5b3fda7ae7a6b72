// The entries of the performance timeline.
const { checkNumber, checkObject } = require('../errors/checks.js');
const { codedError, illegalConstructor, missingArguments } = require('../errors/index.js');
const { asInterface } = require('../events/webidl.js');
const binding = require('./binding');

/** @typedef {{ name: string, entryType: string, startTime: number, duration: number, detail?: unknown }} Fields */
/** @typedef {{ startTime?: unknown, detail?: unknown } | null} MarkOptions */

// Lets this folder call the constructors that scripts may not.
const permit = Symbol('permit');

/** @type {(entry: PerformanceEntry) => Fields} */
let fieldsOf;

class PerformanceEntry {
  #fields;

  /**
   * @param {symbol} key
   * @param {Fields} fields
   */
  constructor(key, fields) {
    if (key !== permit) throw illegalConstructor();
    this.#fields = fields;
  }

  static { fieldsOf = (entry) => entry.#fields; }

  get name() { return this.#fields.name; }
  get entryType() { return this.#fields.entryType; }
  get startTime() { return this.#fields.startTime; }
  get duration() { return this.#fields.duration; }
  toJSON() { return { ...this.#fields }; }

  /**
   * @param {number} depth
   * @param {object} options
   * @param {(value: unknown, options: object) => string} inspect
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    return depth < 0 || !(#fields in this) ? this : `${this.constructor.name} ${inspect(this.toJSON(), { ...options, depth })}`;
  }
}

/** @param {unknown} detail */
const copyOf = (detail) => (detail === undefined || detail === null ? null : require('../language/clone.js').structuredClone(detail));

/** @type {(time: unknown, name: string) => asserts time is number} */
const checkTimestamp = (time, name) => {
  checkNumber(time, name);
  if (time < 0) throw codedError(TypeError, 'ERR_PERFORMANCE_INVALID_TIMESTAMP', `${time} is not a valid timestamp`);
};

class PerformanceMark extends PerformanceEntry {
  /** @param {[name?: unknown, options?: MarkOptions]} args */
  constructor(...args) {
    if (args.length === 0) throw missingArguments('name');
    const name = `${args[0]}`;
    const options = args[1] ?? {};
    checkObject(options, 'options');
    const startTime = options.startTime ?? binding.now();
    checkTimestamp(startTime, 'startTime');
    super(permit, { name, entryType: 'mark', startTime, duration: 0, detail: copyOf(options.detail) });
  }

  get detail() { return fieldsOf(this).detail; }
}

class PerformanceMeasure extends PerformanceEntry {
  get detail() { return fieldsOf(this).detail; }
}

class PerformanceNodeEntry extends PerformanceEntry {
  get detail() { return fieldsOf(this).detail; }
}

for (const Class of [PerformanceEntry, PerformanceMark, PerformanceMeasure]) asInterface(Class);

module.exports = { PerformanceEntry, PerformanceMark, PerformanceMeasure, PerformanceNodeEntry, checkTimestamp, copyOf, fieldsOf, permit };
