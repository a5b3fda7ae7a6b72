// performance.timerify.
const { checkFunction, checkObject } = require('../errors/checks.js');
const { invalidType } = require('../errors/index.js');
const binding = require('./binding');
const { PerformanceNodeEntry, permit } = require('./entries.js');
const { publish } = require('./timeline.js');

/**
 * @param {Function} fn
 * @param {{ histogram?: { record(nanoseconds: number): void } }} [options]
 * @returns {Function}
 */
function timerify(fn, options = {}) {
  checkFunction(fn, 'fn');
  checkObject(options, 'options');
  const { histogram } = options;
  if (histogram !== undefined && typeof histogram?.record !== 'function') throw invalidType('options.histogram', 'RecordableHistogram', histogram);

  /**
   * @this {unknown}
   * @param {unknown[]} args
   */
  function timerified(...args) {
    const startTime = binding.now();
    const finish = () => {
      const duration = binding.now() - startTime;
      histogram?.record(Math.max(Math.ceil(duration * 1e6), 1));
      publish(Object.assign(new PerformanceNodeEntry(permit, { name: fn.name, entryType: 'function', startTime, duration, detail: args }), args));
    };
    const result = new.target ? Reflect.construct(fn, args) : Reflect.apply(fn, this, args);
    if (!new.target && typeof result?.finally === 'function') return result.finally(finish);
    finish();
    return result;
  }
  return Object.defineProperties(timerified, { name: { value: `timerified ${fn.name}` }, length: { value: fn.length } });
}

module.exports = { timerify };
