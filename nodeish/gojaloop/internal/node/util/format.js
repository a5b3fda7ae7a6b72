// util.format. Strings alone load nothing else.

/** @typedef {Partial<import('./inspect.js').Options> | undefined} Options */

/** @type {(value: unknown, options: Options) => string} */
const inspect = (value, options) => require('./inspect.js').inspect(value, options);

/** @type {(value: number | bigint, options: Options) => string} */
const number = (value, options) => inspect(value, { ...options, colors: false });

/**
 * Whether a script has said how value becomes a string.
 * @param {object} value
 */
function printsItself(value) {
  const { kindOf, proxyParts } = require('./binding');
  /** @type {object | undefined} */
  let object = value;
  while (object !== undefined && kindOf(object) === 'Proxy') object = proxyParts(object)?.[0];
  for (let owner = object ?? null; owner !== null; owner = Object.getPrototypeOf(owner)) {
    const methods = ['toString', Symbol.toPrimitive].map((key) => Object.getOwnPropertyDescriptor(owner, key)?.value);
    if (methods.some((method) => typeof method === 'function')) return !require('./shapes.js').isBuiltIn(owner);
  }
  return false;
}

/** @type {Record<string, ((value: unknown, options: Options) => string) | undefined>} */
const placeholders = {
  s(value, options) {
    if (typeof value === 'number' || typeof value === 'bigint') return number(value, options);
    if (typeof value !== 'object' || value === null || printsItself(value)) return String(value);
    return inspect(value, { ...options, depth: 0, colors: false, compact: 3 });
  },
  d: (value, options) => number(typeof value === 'bigint' ? value : Number(typeof value === 'symbol' ? NaN : value), options),
  i: (value, options) => number(typeof value === 'bigint' ? value : parseInt(String(value)), options),
  f: (value, options) => number(parseFloat(String(value)), options),
  j(value) {
    try {
      return `${JSON.stringify(value)}`;
    } catch (error) {
      if (error instanceof TypeError && error.message.startsWith('Converting circular structure')) return '[Circular]';
      throw error;
    }
  },
  o: (value, options) => inspect(value, { ...options, showHidden: true, showProxy: true, depth: 4 }),
  O: inspect,
  c: () => '',
};

/** @type {(options: Options, args: unknown[]) => string} */
function formatList(options, args) {
  const [first] = args;
  let text = '';
  let used = 0;
  if (typeof first === 'string') {
    used = 1;
    let copied = 0;
    for (let at = args.length > 1 ? first.indexOf('%') : -1; at >= 0; at = first.indexOf('%', at + 2)) {
      const letter = first.charAt(at + 1);
      const convert = used < args.length ? placeholders[letter] : undefined;
      if (convert === undefined && letter !== '%') continue;
      text += first.slice(copied, at) + (convert === undefined ? '%' : convert(args[used++], options));
      copied = at + 2;
    }
    text += first.slice(copied);
  }
  for (; used < args.length; used++) {
    const value = args[used];
    text += (used > 0 ? ' ' : '') + (typeof value === 'string' ? value : inspect(value, options));
  }
  return text;
}

/** @param {unknown[]} args */
const format = (...args) => formatList(undefined, args);

/** @type {(inspectOptions: Options, ...args: unknown[]) => string} */
function formatWithOptions(inspectOptions, ...args) {
  if (typeof inspectOptions !== 'object' || inspectOptions === null) throw require('../errors/index.js').invalidType('inspectOptions', 'object', inspectOptions);
  return formatList(inspectOptions, args);
}

module.exports = { format, formatWithOptions, formatList };
