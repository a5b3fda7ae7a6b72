// Intl.NumberFormat. Plain numbers and percentages are in any locale; currencies and compact numbers in English.
const { numberSample, currencyFacts } = require('./binding');
const { precisionOf, digitsOf } = require('./digits.js');
const { localeOf, isEnglish, lacking, choice, insistOn } = require('./options.js');

/** @typedef {{ type: string, value: string }} Part */

const compactNames = { short: ['K', 'M', 'B', 'T'], long: ['thousand', 'million', 'billion', 'trillion'] };
// These write 1000 without a separator.
const groupsLate = /^(es(-ES)?$|pt-PT|(pl|it|bg|et|hu|lv|sl|sq|be|ka|hy)(-|$))/;

/**
 * Reads a locale's signs from how it writes one number.
 * @type {(locale: string, isPercent: boolean) => { minus: string, prefix: string, suffix: string, group: string, size: number, decimal: string }}
 */
function signsOf(locale, isPercent) {
  const [, start, grouped, decimal, suffix] = /^(\D*)(\d.*\d)(\D+)5(\D*)$/.exec(numberSample(locale, isPercent)) ?? [];
  if (start === undefined) throw lacking(`Intl.NumberFormat with the digits of ${locale}`);
  const prefix = start.includes('%') ? start.slice(start.indexOf('%')) : '';
  return { minus: start.slice(0, start.length - prefix.length), prefix, suffix, group: /\D+/.exec(grouped)?.[0] ?? '', size: grouped.split(/\D+/).at(-2)?.length ?? 3, decimal };
}

/** @type {(text: string, type: string) => Part[]} */
const affix = (text, type) => text.split(/(\s+)/).filter(Boolean).map((value) => ({ type: value.trim() === '' ? 'literal' : type, value }));

class NumberFormat {
  #settings;
  #precision;
  #signs;
  #symbol = '';
  /** Without digits of the script's choice, a compact number keeps two at least. */
  #isRough;

  /**
   * @param {unknown} [locales]
   * @param {import('./options.js').Options} [options]
   */
  constructor(locales, options = {}) {
    const locale = localeOf(locales);
    const style = choice(options, 'style', ['decimal', 'percent', 'currency', 'unit']);
    const notation = choice(options, 'notation', ['standard', 'compact', 'scientific', 'engineering']);
    const fixed = { numberingSystem: 'latn', roundingIncrement: 1, roundingMode: 'halfExpand', roundingPriority: 'auto', trailingZeroDisplay: 'auto' };
    insistOn('NumberFormat', options, { ...fixed, currencySign: 'standard' });
    if (style === 'unit') throw lacking('Intl.NumberFormat with units');
    if (notation !== 'standard' && (notation !== 'compact' || !isEnglish(locale))) throw lacking(`Intl.NumberFormat with ${notation} notation for ${locale}`);
    let [least, most] = [0, style === 'percent' ? 0 : 3];
    const currency = style === 'currency' ? { currency: String(options.currency).toUpperCase(), currencyDisplay: choice(options, 'currencyDisplay', ['symbol', 'narrowSymbol', 'code', 'name']) } : undefined;
    if (currency !== undefined) {
      if (options.currency === undefined) throw new TypeError('Currency code is required with currency style.');
      if (!/^[A-Z]{3}$/.test(currency.currency)) throw new RangeError(`Invalid currency code : ${options.currency}`);
      if (!isEnglish(locale) || currency.currencyDisplay === 'name') throw lacking(`Intl.NumberFormat with a currency's ${currency.currencyDisplay} for ${locale}`);
      const [symbol, narrowSymbol, digits] = currencyFacts(locale, currency.currency) ?? [currency.currency, currency.currency, 2];
      this.#symbol = { symbol, narrowSymbol, code: currency.currency }[currency.currencyDisplay].replace(/[A-Z]$/, '$&\u00a0');
      [least, most] = [digits, digits];
    }
    this.#isRough = notation === 'compact' && !Object.keys(options).some((name) => /(Fraction|Significant)Digits$/.test(name));
    this.#precision = notation === 'compact' ? precisionOf(options, 0, 0) : precisionOf(options, least, most);
    this.#signs = signsOf(locale, style === 'percent');
    this.#settings = {
      locale, ...fixed, style, ...currency, notation,
      useGrouping: options.useGrouping === true ? 'always' : options.useGrouping ?? (notation === 'compact' ? 'min2' : 'auto'),
      compactDisplay: choice(options, 'compactDisplay', ['short', 'long']),
      signDisplay: choice(options, 'signDisplay', ['auto', 'never', 'always', 'exceptZero', 'negative']),
    };
  }

  resolvedOptions() { return { ...this.#settings, ...this.#precision }; }

  /** @returns {(value: unknown) => string} */
  get format() { return (value) => this.formatToParts(value).map((part) => part.value).join(''); }

  /** @type {(value: unknown) => Part[]} */
  formatToParts(input) {
    const value = typeof input === 'bigint' ? input : Number(input);
    const isFinite = typeof value === 'bigint' || Number.isFinite(value);
    const body = isFinite ? this.#digits(value) : [Number.isNaN(value) ? { type: 'nan', value: 'NaN' } : { type: 'infinity', value: '∞' }];
    const isZero = !body.some((part) => /[1-9∞]/.test(part.value));
    const isNegative = value < 0 || Object.is(value, -0);
    const isSigned = { auto: isNegative, never: false, always: true, exceptZero: !isZero, negative: isNegative && !isZero }[this.#settings.signDisplay];
    const { minus, prefix, suffix } = this.#signs;
    const sign = isNegative ? { type: 'minusSign', value: minus } : { type: 'plusSign', value: '+' };
    return [...(isSigned ? [sign] : []), ...affix(this.#symbol, 'currency'), ...affix(prefix, 'percentSign'), ...body, ...affix(suffix, 'percentSign')];
  }

  /** @type {(value: number | bigint) => Part[]} */
  #digits(value) {
    const { style, notation, compactDisplay, useGrouping, locale } = this.#settings;
    /** @param {number} thousands */
    const scaled = (thousands) => {
      const shift = (style === 'percent' ? 2 : 0) - 3 * thousands;
      const isSmall = this.#isRough && Math.abs(Number(value)) * 10 ** shift < 100;
      return digitsOf(value, shift, isSmall ? { minimumIntegerDigits: 1, maximumSignificantDigits: 2 } : this.#precision);
    };
    let thousands = 0;
    while (notation === 'compact' && thousands < compactNames.short.length && scaled(thousands)[0].length > 3) thousands++;
    const [whole, fraction] = scaled(thousands);

    const { group, size, decimal } = this.#signs;
    const shortest = useGrouping === 'min2' || (useGrouping === 'auto' && groupsLate.test(locale)) ? 5 : 4;
    const parts = [];
    let end = whole.length;
    for (let length = 3; useGrouping && whole.length >= shortest && end > length; end -= length, length = size) {
      parts.unshift({ type: 'group', value: group }, { type: 'integer', value: whole.slice(end - length, end) });
    }
    parts.unshift({ type: 'integer', value: whole.slice(0, end) });
    if (fraction !== '') parts.push({ type: 'decimal', value: decimal }, { type: 'fraction', value: fraction });
    if (thousands > 0) parts.push(...affix((compactDisplay === 'long' ? ' ' : '') + compactNames[compactDisplay][thousands - 1], 'compact'));
    return parts;
  }
}

module.exports = { NumberFormat };
