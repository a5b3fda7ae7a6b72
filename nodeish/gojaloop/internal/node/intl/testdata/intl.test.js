'use strict';
const assert = require('node:assert');
const { test, onNode } = require('../../../../testdata/harness.js');

test('Segmenter', () => {
  const split = (text, granularity) => [...new Intl.Segmenter('en', { granularity }).segment(text)];
  assert.deepStrictEqual(split('e\u0301👨‍👩‍👧🇩🇪\ud800').map(({ index }) => index), [0, 2, 10, 14]);
  assert.deepStrictEqual(split("it's 3.5!", 'word').map(({ segment, isWordLike }) => [segment, isWordLike]), [["it's", true], [' ', false], ['3.5', true], ['!', false]]);
  assert.deepStrictEqual(split('One. Two.', 'sentence').map(({ segment }) => segment), ['One. ', 'Two.']);
  assert.strictEqual(new Intl.Segmenter().segment('a😀').containing(2).segment, '😀');
});

test('ListFormat', () => {
  const join = (letters, options, locale = 'en') => new Intl.ListFormat(locale, options).format(letters);
  assert.deepStrictEqual([join(''), join('ab'), join('abc'), join('abc', { type: 'disjunction' }), join('ab', { style: 'short' }), join('abc', {}, 'en-GB')],
    ['', 'a and b', 'a, b, and c', 'a, b, or c', 'a & b', 'a, b and c']);
});

test('Collator', () => {
  const sorted = (words, locale, options) => words.split(' ').sort(new Intl.Collator(locale, options).compare).join(' ');
  assert.deepStrictEqual([sorted('z ä B a', 'de'), sorted('z ä a', 'sv'), sorted('a10 a9', 'en', { numeric: true })], ['a ä B z', 'a z ä', 'a9 a10']);
  assert.deepStrictEqual(['base', 'accent', 'variant'].map((sensitivity) => ['á', 'A'].map((other) => 'a'.localeCompare(other, 'en', { sensitivity }))), [[0, 0], [-1, 0], [-1, -1]]);
});

test('PluralRules', () => {
  const forms = (numbers, locale, options) => numbers.map((n) => new Intl.PluralRules(locale, options).select(n)).join();
  assert.strictEqual(forms([0, 1, 1.5], 'en'), 'other,one,other');
  assert.strictEqual(forms([1, 2, 3, 11, 22], 'en', { type: 'ordinal' }), 'one,two,few,other,two');
  assert.strictEqual(forms([1, 3, 5, 21], 'ru'), 'one,few,many,one');
});

test('NumberFormat', () => {
  for (const [value, locale, options, text] of [
    [-1234567.8915, 'en', {}, '-1,234,567.892'], [1234567.5, 'de', {}, '1.234.567,5'], [12345678, 'en-IN', {}, '1,23,45,678'], [1234, 'es', {}, '1234'],
    [10n ** 21n + 1n, 'en', {}, '1,000,000,000,000,000,000,001'], [1e-7, 'en', { maximumFractionDigits: 8 }, '0.0000001'], [NaN, 'en', {}, 'NaN'],
    [2.5, 'en', { maximumFractionDigits: 0 }, '3'], [5, 'en', { minimumIntegerDigits: 2, minimumFractionDigits: 1, signDisplay: 'always' }, '+05.0'],
    [98765, 'en', { maximumSignificantDigits: 2, useGrouping: false }, '99000'], [0.256, 'en', { style: 'percent' }, '26%'], [0.5, 'de', { style: 'percent' }, '50\u00a0%'],
    [-1234.5, 'en', { style: 'currency', currency: 'USD' }, '-$1,234.50'], [5, 'en', { style: 'currency', currency: 'CHF' }, 'CHF\u00a05.00'],
    [1234, 'en', { notation: 'compact' }, '1.2K'], [999999, 'en', { notation: 'compact', compactDisplay: 'long' }, '1 million'],
  ]) assert.deepStrictEqual([Intl.NumberFormat(locale, options).format(value), value.toLocaleString(locale, options)], [text, text]);
  assert.throws(() => new Intl.NumberFormat('en', { style: 'bold' }), RangeError);
});

test('locales', () => {
  assert.deepStrictEqual(Intl.getCanonicalLocales(['EN-us', 'en-US', 'de']), ['en-US', 'de']);
  assert.throws(() => new Intl.Collator('not a tag'), RangeError);
});

test('what we lack throws', () => {
  const makers = [() => new Intl.RelativeTimeFormat(), () => new Intl.ListFormat('de'), () => new Intl.NumberFormat('en', { style: 'unit', unit: 'byte' })];
  for (const make of makers) {
    if (onNode) make();
    else assert.throws(make, { code: 'ERR_NOT_IMPLEMENTED' });
  }
});
