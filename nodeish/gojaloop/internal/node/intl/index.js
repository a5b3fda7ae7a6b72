// The global Intl.
const { lazily } = require('../bootstrap/lazily.js');
const { tagged } = require('../language/tag.js');
const binding = require('./binding');
const { getCanonicalLocales, localeOf, isEnglish, lacking, choice, insistOn } = require('./options.js');

/** @typedef {import('./options.js').Options} Options */

class Segments {
  #input;
  #ends;
  #isWords;

  /**
   * @param {string} input
   * @param {string} granularity
   */
  constructor(input, granularity) {
    this.#input = input;
    this.#ends = binding.segmentEnds(input, granularity);
    this.#isWords = granularity === 'word';
  }

  /** @param {number} number */
  #at(number) {
    const [input, index] = [this.#input, this.#ends[number - 1] ?? 0];
    const segment = input.slice(index, this.#ends[number]);
    return this.#isWords ? { segment, index, input, isWordLike: binding.hasLetters(segment) } : { segment, index, input };
  }

  containing(index = 0) {
    const at = Math.trunc(index) || 0;
    return at < 0 || at >= this.#input.length ? undefined : this.#at(this.#ends.findIndex((end) => end > at));
  }

  * [Symbol.iterator]() {
    for (let number = 0; number < this.#ends.length; number++) yield this.#at(number);
  }
}

class Segmenter {
  #settings;

  /**
   * @param {unknown} [locales]
   * @param {Options} [options]
   */
  constructor(locales, options = {}) {
    this.#settings = { locale: localeOf(locales), granularity: choice(options, 'granularity', ['grapheme', 'word', 'sentence']) };
  }

  resolvedOptions() { return { ...this.#settings }; }

  /** @param {unknown} input */
  segment(input) { return new Segments(`${input}`, this.#settings.granularity); }
}

class ListFormat {
  #settings;

  /**
   * @param {unknown} [locales]
   * @param {Options} [options]
   */
  constructor(locales, options = {}) {
    this.#settings = {
      locale: localeOf(locales), type: choice(options, 'type', ['conjunction', 'disjunction', 'unit']), style: choice(options, 'style', ['long', 'short', 'narrow']),
    };
    if (!isEnglish(this.#settings.locale)) throw lacking(`Intl.ListFormat for ${this.#settings.locale}`);
  }

  /** @param {unknown} locales */
  static supportedLocalesOf(locales) { return getCanonicalLocales(locales).filter(isEnglish); }

  resolvedOptions() { return { ...this.#settings }; }

  /** @param {Iterable<string>} [list] */
  format(list) { return this.formatToParts(list).map(({ value }) => value).join(''); }

  /** @param {Iterable<string>} [list] */
  formatToParts(list = []) {
    const { locale, type, style } = this.#settings;
    const items = [...list];
    const isAmerican = /^en(-US|-CA)?$/.test(locale);
    const comma = type === 'unit' && style === 'narrow' ? ' ' : ', ';
    const word = { conjunction: { long: 'and', short: isAmerican ? '&' : 'and', narrow: '' }[style], disjunction: 'or', unit: '' }[type];
    const last = word === '' ? comma : `${items.length > 2 && isAmerican ? ',' : ''} ${word} `;
    return items.flatMap((value, i) => {
      if (typeof value !== 'string') throw new TypeError(`Iterable yielded ${String(value)} which is not a string`);
      return [...(i > 0 ? [{ type: 'literal', value: i === items.length - 1 ? last : comma }] : []), { type: 'element', value }];
    });
  }
}

class Collator {
  #settings;
  #compare;

  /**
   * @param {unknown} [locales]
   * @param {Options} [options]
   */
  constructor(locales, options = {}) {
    const locale = localeOf(locales);
    const fixed = { ignorePunctuation: false, collation: 'default', caseFirst: 'false' };
    insistOn('Collator', options, fixed);
    const sensitivity = choice(options, 'sensitivity', ['variant', 'base', 'accent', 'case']);
    const numeric = Boolean(options.numeric ?? /-kn(?!-false)\b/.test(locale));
    this.#settings = { locale, usage: choice(options, 'usage', ['sort', 'search']), sensitivity, numeric, ...fixed };
    const native = binding.newCollator(locale, numeric, sensitivity === 'base' || sensitivity === 'accent', sensitivity === 'base' || sensitivity === 'case');
    this.#compare = (/** @type {unknown} */ a, /** @type {unknown} */ b) => binding.collate(native, `${a}`, `${b}`);
  }

  resolvedOptions() { return { ...this.#settings }; }

  get compare() { return this.#compare; }
}

class PluralRules {
  #settings;

  /**
   * @param {unknown} [locales]
   * @param {Options} [options]
   */
  constructor(locales, options = {}) {
    this.#settings = { locale: localeOf(locales), type: choice(options, 'type', ['cardinal', 'ordinal']), ...require('./digits.js').precisionOf(options, 0, 3) };
  }

  resolvedOptions() {
    // No locale has a form that none of these numbers takes.
    const forms = [0.5, 1.5, 1e6, ...Array(120).keys()].map((value) => this.select(value));
    return { ...this.#settings, pluralCategories: ['zero', 'one', 'two', 'few', 'many', 'other'].filter((form) => form === 'other' || forms.includes(form)) };
  }

  /** @param {unknown} value */
  select(value) {
    if (!Number.isFinite(Number(value))) return 'other';
    return binding.pluralForm(this.#settings.locale, this.#settings.type === 'ordinal', ...require('./digits.js').digitsOf(Number(value), 0, this.#settings));
  }
}

/** @type {<Class extends Function>(Class: Class) => Class} */
function published(Class) {
  tagged({ [Class.name]: Class }, 'Intl.');
  return 'supportedLocalesOf' in Class ? Class : Object.defineProperty(Class, 'supportedLocalesOf', { value: getCanonicalLocales, writable: true, configurable: true });
}

/**
 * The oldest classes also work without `new`.
 * @type {<Class extends Function>(Class: Class) => Class}
 */
const callable = (Class) => new Proxy(published(Class), { apply: (target, _, args) => Reflect.construct(target, args) });

const Intl = lazily({ getCanonicalLocales, Segmenter: published(Segmenter), ListFormat: published(ListFormat), PluralRules: published(PluralRules), Collator: callable(Collator) }, {
  DateTimeFormat: () => callable(require('./date_format.js').DateTimeFormat),
  NumberFormat: () => callable(require('./number_format.js').NumberFormat),
});
require('../errors/index.js').lack(Intl, 'Intl', ['RelativeTimeFormat', 'DurationFormat', 'DisplayNames', 'Locale', 'supportedValuesOf']);
Object.defineProperty(Intl, Symbol.toStringTag, { value: 'Intl', configurable: true });

module.exports = { Intl };
