// util.inspect and its options.
const { checkObject } = require('../errors/checks.js');
const { Printer, custom } = require('./printer.js');
const { colors, sequence } = require('./text.js');

/**
 * @typedef {object} Options
 * @property {boolean} showHidden
 * @property {number | null} depth
 * @property {boolean} colors
 * @property {boolean} customInspect
 * @property {boolean} showProxy
 * @property {number} maxArrayLength
 * @property {number} maxStringLength
 * @property {number} breakLength
 * @property {boolean | number} compact
 * @property {boolean | ((a: string, b: string) => number)} sorted
 * @property {boolean | 'get' | 'set'} getters
 * @property {boolean} numericSeparator
 * @property {(text: string, style: string) => string} stylize
 */

const defaults = Object.seal({
  showHidden: false, depth: 2, colors: false, customInspect: true, showProxy: false, maxArrayLength: 100, maxStringLength: 10000,
  breakLength: 80, compact: 3, sorted: false, getters: false, numericSeparator: false,
});

/** @type {Options['stylize']} */
const plain = (text) => text;

/** @type {Options['stylize']} */
function colored(text, style) {
  const codes = inspect.colors[inspect.styles[style]];
  return codes === undefined ? text : sequence(codes[0]) + text + sequence(codes[1]);
}

/**
 * @param {unknown} value
 * @param {Partial<Options> | boolean} [given] or showHidden, in the old form
 * @param {[depth?: number | null, colors?: boolean]} older
 * @returns {string}
 */
function inspect(value, given, ...older) {
  /** @type {Options} */
  const options = { stylize: plain, ...defaults };
  if (older[0] !== undefined) [options.depth] = older;
  if (older[1] !== undefined) [, options.colors] = older;
  Object.assign(options, typeof given === 'boolean' ? { showHidden: given } : given);
  if (options.colors) options.stylize = colored;
  options.maxArrayLength ??= Infinity;
  options.maxStringLength ??= Infinity;
  return new Printer(options, inspect).print(value, 0);
}

inspect.custom = custom;
inspect.colors = colors;
/** @type {Record<string, string>} */
inspect.styles = Object.assign(Object.create(null), {
  special: 'cyan', number: 'yellow', bigint: 'yellow', boolean: 'yellow', undefined: 'grey', null: 'bold',
  string: 'green', symbol: 'green', date: 'magenta', regexp: 'red', module: 'underline',
});
Object.defineProperty(inspect, 'defaultOptions', {
  get: () => defaults,
  set(options) {
    checkObject(options, 'options');
    Object.assign(defaults, options);
  },
});

module.exports = { inspect, defaults, isError: require('./slots.js').isError };
