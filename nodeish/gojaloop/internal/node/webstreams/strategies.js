// The two queuing strategies.
const { checkObject } = require('../errors/checks.js');
const { codedError } = require('../errors/index.js');
const { publish } = require('./support.js');

/** @param {{ highWaterMark?: unknown }} init */
function markOf(init) {
  checkObject(init, 'init');
  const { highWaterMark } = init;
  if (highWaterMark === undefined) throw codedError(TypeError, 'ERR_MISSING_OPTION', 'init.highWaterMark is required');
  return Number(highWaterMark);
}

// The standard has both functions named size.
const bytes = { size: (/** @type {ArrayBufferView} */ chunk) => chunk.byteLength };
const count = { size: () => 1 };

class ByteLengthQueuingStrategy {
  #highWaterMark;
  #size = bytes.size;
  /** @param {{ highWaterMark: number }} init */
  constructor(init) { this.#highWaterMark = markOf(init); }
  get highWaterMark() { return this.#highWaterMark; }
  get size() { return this.#size; }
}

class CountQueuingStrategy {
  #highWaterMark;
  #size = count.size;
  /** @param {{ highWaterMark: number }} init */
  constructor(init) { this.#highWaterMark = markOf(init); }
  get highWaterMark() { return this.#highWaterMark; }
  get size() { return this.#size; }
}

publish(ByteLengthQueuingStrategy, ['highWaterMark']);
publish(CountQueuingStrategy, ['highWaterMark']);

module.exports = { ByteLengthQueuingStrategy, CountQueuingStrategy };
