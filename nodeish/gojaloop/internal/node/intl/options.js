// The locales and options that Intl's classes take.
const { canonicalLocale } = require('./binding');

/** @typedef {Record<string, unknown>} Options */

/** @param {unknown} locales */
function getCanonicalLocales(locales) {
  if (locales === null) throw new TypeError('Incorrect locale information provided');
  return [...new Set(Array.from(typeof locales === 'string' ? [locales] : Object(locales), (locale) => {
    const tag = `${locale}`.includes('_') ? undefined : canonicalLocale(`${locale}`);
    if (tag === undefined) throw new RangeError('Incorrect locale information provided');
    return tag;
  }))];
}

/** @type {(locales: unknown) => string} */
const localeOf = (locales) => (locales === undefined ? undefined : getCanonicalLocales(locales)[0]) ?? 'en-US';

/** @param {string} locale */
const isEnglish = (locale) => /^en(-|$)/.test(locale);

/** @param {string} what */
const lacking = (what) => require('../errors/index.js').notImplemented(what);

/**
 * The first choice is the default.
 * @type {<Choice extends string>(options: Options, name: string, choices: Choice[]) => Choice}
 */
function choice(options, name, choices) {
  const value = options[name] ?? choices[0];
  const chosen = choices.find((one) => one === `${value}`);
  if (chosen === undefined) throw new RangeError(`Value ${value} out of range for Intl options property ${name}`);
  return chosen;
}

/** @type {(options: Options, name: string, least: number, most: number) => number | undefined} */
function count(options, name, least, most) {
  if (options[name] === undefined) return undefined;
  const value = Number(options[name]);
  if (!(value >= least && value <= most)) throw new RangeError(`${name} value is out of range.`);
  return Math.floor(value);
}

/**
 * Throws if one of the options that we lack has another value than its default.
 * @type {(owner: string, options: Options, defaults: Options) => void}
 */
function insistOn(owner, options, defaults) {
  for (const [name, value] of Object.entries(defaults)) {
    if ((options[name] ?? value) !== value) throw lacking(`The option ${name} of Intl.${owner}`);
  }
}

module.exports = { getCanonicalLocales, localeOf, isEnglish, lacking, choice, count, insistOn };
