// How inspect shows what is no object.
const { escape } = require('./binding');

/** @typedef {import('./printer.js').Printer} Printer */

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/**
 * Uses the first kind of quotes that text does not contain.
 * @param {string} text
 */
function quote(text) {
  if (text.includes("'")) {
    if (!text.includes('"')) return `"${escape(text, false)}"`;
    if (!text.includes('`') && !text.includes('${')) return `\`${escape(text, false)}\``;
  }
  return `'${escape(text, true)}'`;
}

/**
 * @param {number | bigint} value
 * @param {boolean} separates
 */
function numberText(value, separates) {
  const digits = Object.is(value, -0) ? '-0' : `${value}`;
  const suffix = typeof value === 'bigint' ? 'n' : '';
  if (!separates || digits.includes('e')) return digits + suffix;
  const [whole, fraction] = digits.split('.');
  return whole.replace(/\B(?=(\d{3})+$)/g, '_') + (fraction === undefined ? suffix : `.${fraction.replace(/\d{3}\B/g, '$&_')}`);
}

/** @type {(printer: Printer, text: string, isStyled: boolean) => string} */
function stringText(printer, text, isStyled) {
  const { maxStringLength, compact, breakLength } = printer.options;
  const shown = text.length > maxStringLength ? text.slice(0, maxStringLength) : text;
  const rest = shown.length < text.length ? `... ${counted(text.length - shown.length, 'more character')}` : '';
  /** @param {string} part */
  const show = (part) => (isStyled ? printer.style(quote(part), 'string') : quote(part));
  if (compact === true || shown.length <= Math.max(16, breakLength - printer.indent - 4)) return show(shown) + rest;
  const lines = shown.split('\n').map((line, i, all) => (i < all.length - 1 ? `${line}\n` : line));
  if (lines.at(-1) === '') lines.pop();
  return lines.map(show).join(` +\n${' '.repeat(printer.indent + 2)}`) + rest;
}

/** @type {(printer: Printer, value: unknown, isStyled?: boolean) => string} */
function primitiveText(printer, value, isStyled = true) {
  if (typeof value === 'string') return stringText(printer, value, isStyled);
  const text = typeof value === 'number' || typeof value === 'bigint' ? numberText(value, printer.options.numericSeparator) : String(value);
  return isStyled ? printer.style(text, value === null ? 'null' : typeof value) : text;
}

module.exports = { counted, quote, numberText, primitiveText };
