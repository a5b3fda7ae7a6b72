// Histograms of whole numbers. Close values share a bucket, so memory grows with the logarithm of the range and not with the count.
const { checkInteger, checkNumber, checkObject } = require('../errors/checks.js');
const { illegalConstructor, invalidType, outOfRange } = require('../errors/index.js');
const binding = require('./binding');
const { permit } = require('./entries.js');

const noMinimum = 2n ** 63n - 1n;

class Buckets {
  /**
   * The count of each bucket, by its least value.
   * @type {Map<number, number>}
   */
  counts = new Map();
  count = 0;
  exceeds = 0;
  /** @type {number | undefined} */
  lastDelta;

  constructor(lowest = 1, highest = Number.MAX_SAFE_INTEGER, figures = 3) {
    this.narrowest = 2 ** Math.floor(Math.log2(lowest));
    this.highest = highest;
    this.exactBits = Math.ceil(Math.log2(2 * 10 ** figures));
  }

  /** @param {number} value */
  widthAt(value) { return Math.max(2 ** (value.toString(2).length - this.exactBits), this.narrowest); }

  /** @param {number} value */
  add(value, times = 1) {
    if (value > this.highest) {
      this.exceeds += times;
      return;
    }
    const least = value - value % this.widthAt(value);
    this.counts.set(least, (this.counts.get(least) ?? 0) + times);
    this.count += times;
  }

  addDelta() {
    const now = binding.now();
    if (this.lastDelta !== undefined) this.add(Math.max(Math.round((now - this.lastDelta) * 1e6), 1));
    this.lastDelta = now;
  }

  /** Returns the least value of the first bucket for 0, and otherwise a bucket's greatest. */
  at(percent = 0) {
    let seen = 0;
    for (const [least, count] of [...this.counts].sort(([a], [b]) => a - b)) {
      seen += count;
      if (seen >= Math.round(this.count * percent / 100)) return percent === 0 ? least : least + this.widthAt(least) - 1;
    }
    return 0;
  }

  /** @param {(middle: number) => number} f */
  average(f) {
    let sum = 0;
    for (const [least, count] of this.counts) sum += count * f(least + Math.floor(this.widthAt(least) / 2));
    return sum / this.count;
  }
}

/** @type {(histogram: Histogram) => Buckets} */
let bucketsOf;

class Histogram {
  #buckets;

  /**
   * @param {symbol} key
   * @param {Buckets} buckets
   */
  constructor(key, buckets) {
    if (key !== permit) throw illegalConstructor();
    this.#buckets = buckets;
  }

  static { bucketsOf = (histogram) => histogram.#buckets; }

  get count() { return this.#buckets.count; }
  get countBigInt() { return BigInt(this.count); }
  get exceeds() { return this.#buckets.exceeds; }
  get exceedsBigInt() { return BigInt(this.exceeds); }
  get min() { return Number(this.minBigInt); }
  get minBigInt() { return this.count === 0 ? noMinimum : BigInt(this.#buckets.at(0)); }
  get max() { return this.#buckets.at(100); }
  get maxBigInt() { return BigInt(this.max); }
  get mean() { return this.#buckets.average((value) => value); }

  get stddev() {
    const { mean } = this;
    return Math.sqrt(this.#buckets.average((value) => (value - mean) ** 2));
  }

  /** Each step halves the distance to 100, until the greatest value is reached. */
  get percentiles() {
    const { max } = this;
    /** @type {Map<number, number>} */
    const found = new Map(this.count === 0 ? [] : [[0, this.min]]);
    for (let rest = 50, value = this.min; value < max && this.#buckets.counts.size > 1; rest /= 2) {
      value = this.percentile(100 - rest);
      found.set(100 - rest, value);
    }
    return found.set(100, max);
  }

  get percentilesBigInt() { return new Map([...this.percentiles].map(([percent, value]) => [percent, BigInt(value)])); }

  /** @param {number} percentile */
  percentile(percentile) {
    checkNumber(percentile, 'percentile');
    if (!(percentile > 0 && percentile <= 100)) throw outOfRange('percentile', '> 0 && <= 100', percentile);
    return this.#buckets.at(percentile);
  }

  /** @param {number} percentile */
  percentileBigInt(percentile) { return BigInt(this.percentile(percentile)); }

  reset() { Object.assign(this.#buckets, { counts: new Map(), count: 0, exceeds: 0, lastDelta: undefined }); }

  toJSON() {
    const { count, min, max, mean, exceeds, stddev, percentiles } = this;
    return { count, min, max, mean, exceeds, stddev, percentiles: Object.fromEntries(percentiles) };
  }

  /**
   * @param {number} depth
   * @param {object} options
   * @param {(value: unknown, options: object) => string} inspect
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    if (depth < 0 || !(#buckets in this)) return this;
    const { min, max, mean, exceeds, stddev, count, percentiles } = this;
    return `Histogram ${inspect({ min, max, mean, exceeds, stddev, count, percentiles }, { ...options, depth })}`;
  }
}

class RecordableHistogram extends Histogram {
  /** @param {unknown} val */
  record(val) {
    if (typeof val !== 'bigint') checkInteger(val, 'val', 1);
    else if (val < 1n || val > noMinimum) throw outOfRange('val', `>= 1 && <= ${noMinimum}`, val);
    bucketsOf(this).add(Number(val));
  }

  recordDelta() { bucketsOf(this).addDelta(); }

  /** @param {unknown} other */
  add(other) {
    if (!(other instanceof RecordableHistogram)) throw invalidType('other', 'RecordableHistogram', other);
    const { counts, exceeds } = bucketsOf(other);
    for (const [least, count] of [...counts]) bucketsOf(this).add(least, count);
    bucketsOf(this).exceeds += exceeds;
  }
}

/** Records the time between the calls of an interval that does not keep the loop alive. */
class ELDHistogram extends Histogram {
  #resolution;
  /** @type {import('../timers/timeout.js').Timeout | undefined} */
  #timer;

  /**
   * @param {symbol} key
   * @param {number} resolution
   */
  constructor(key, resolution) {
    super(key, new Buckets(1000));
    this.#resolution = resolution;
  }

  enable() {
    if (this.#timer !== undefined) return false;
    bucketsOf(this).lastDelta = undefined;
    this.#timer = require('../timers/index.js').setInterval(() => bucketsOf(this).addDelta(), this.#resolution).unref();
    return true;
  }

  disable() {
    const wasEnabled = this.#timer?.close() !== undefined;
    this.#timer = undefined;
    return wasEnabled;
  }

  [Symbol.dispose]() { this.disable(); }
}

/** @param {{ lowest?: unknown, highest?: unknown, figures?: unknown }} [options] */
function createHistogram(options = {}) {
  checkObject(options, 'options');
  const { lowest = 1, highest = Number.MAX_SAFE_INTEGER, figures = 3 } = options;
  const [least, most] = [lowest, highest].map((bound) => (typeof bound === 'bigint' ? Math.min(Number(bound), Number.MAX_SAFE_INTEGER) : bound));
  checkInteger(least, 'options.lowest', 1);
  checkInteger(most, 'options.highest', 2 * least);
  checkInteger(figures, 'options.figures', 1, 5);
  return new RecordableHistogram(permit, new Buckets(least, most, figures));
}

/** @param {{ resolution?: unknown }} [options] */
function monitorEventLoopDelay(options = {}) {
  checkObject(options, 'options');
  const { resolution = 10 } = options;
  checkInteger(resolution, 'options.resolution', 1);
  return new ELDHistogram(permit, resolution);
}

module.exports = { createHistogram, monitorEventLoopDelay };
