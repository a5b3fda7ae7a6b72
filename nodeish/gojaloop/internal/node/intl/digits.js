// Rounds numbers as decimals, for NumberFormat and PluralRules.
const { count } = require('./options.js');

/**
 * @typedef {object} Precision
 * @property {number} minimumIntegerDigits
 * @property {number} [minimumFractionDigits]
 * @property {number} [maximumFractionDigits]
 * @property {number} [minimumSignificantDigits]
 * @property {number} [maximumSignificantDigits]
 */

/** @type {(options: import('./options.js').Options, leastByDefault: number, mostByDefault: number) => Precision} */
function precisionOf(options, leastByDefault, mostByDefault) {
  const minimumIntegerDigits = count(options, 'minimumIntegerDigits', 1, 21) ?? 1;
  if (options.minimumSignificantDigits !== undefined || options.maximumSignificantDigits !== undefined) {
    const minimumSignificantDigits = count(options, 'minimumSignificantDigits', 1, 21) ?? 1;
    return { minimumIntegerDigits, minimumSignificantDigits, maximumSignificantDigits: count(options, 'maximumSignificantDigits', minimumSignificantDigits, 21) ?? 21 };
  }
  const least = count(options, 'minimumFractionDigits', 0, 100);
  const most = count(options, 'maximumFractionDigits', least ?? 0, 100) ?? Math.max(mostByDefault, least ?? 0);
  return { minimumIntegerDigits, minimumFractionDigits: least ?? Math.min(leastByDefault, most), maximumFractionDigits: most };
}

/**
 * Returns the digits of a finite value times 10 ** shift, before and after the point. A half rounds away from zero.
 * @type {(value: number | bigint, shift: number, precision: Precision) => [whole: string, fraction: string]}
 */
function digitsOf(value, shift, precision) {
  const [mantissa, exponent = '0'] = `${value}`.replace(/^-/, '').split('e');
  const [before, after = ''] = mantissa.split('.');
  let units = BigInt(before + after);
  let places = units === 0n ? 0 : after.length - Number(exponent) - shift;
  const { minimumSignificantDigits: leastSignificant, maximumSignificantDigits: mostSignificant } = precision;
  const most = mostSignificant === undefined ? precision.maximumFractionDigits ?? 0 : mostSignificant - `${units}`.length + places;
  if (places > most) {
    const divisor = 10n ** BigInt(places - most);
    [units, places] = [(units + divisor / 2n) / divisor, most];
  }
  const least = leastSignificant === undefined ? precision.minimumFractionDigits ?? 0 : leastSignificant - `${units}`.length + places;
  const text = places < 0 ? `${units}${'0'.repeat(-places)}` : `${units}`.padStart(places + 1, '0');
  const point = text.length - Math.max(places, 0);
  return [text.slice(0, point).padStart(precision.minimumIntegerDigits, '0'), text.slice(point).replace(/0+$/, '').padEnd(least, '0')];
}

module.exports = { precisionOf, digitsOf };
