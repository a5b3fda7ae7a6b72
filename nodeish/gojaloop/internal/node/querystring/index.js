// The module querystring. Scripts may replace its escape and unescape, which parse and stringify then use.

/** @typedef {Record<string, string | string[]>} Query */

/** @param {unknown} value */
function escape(value) {
  const text = `${value}`;
  if (text.isWellFormed()) return encodeURIComponent(text);
  // Node pairs a lone surrogate with whatever follows it.
  const paired = text.replace(/[\ud800-\udfff][^]/g, (pair) => String.fromCharCode(0xd800 | (pair.charCodeAt(0) & 0x3ff), 0xdc00 | (pair.charCodeAt(1) & 0x3ff)));
  if (!paired.isWellFormed()) throw require('../errors/index.js').codedError(URIError, 'ERR_INVALID_URI', 'URI malformed');
  return encodeURIComponent(paired);
}

/** @type {(text: string, decodeSpaces?: boolean) => import('../buffer/index.js').Buffer} */
const unescapeBuffer = (text, decodeSpaces) =>
  require('../buffer/buffer.js').Buffer.from(require('../url/binding').unescape(decodeSpaces ? text.replaceAll('+', ' ') : text));

/** @type {(text: string, decodeSpaces?: boolean) => string} */
const unescape = (text, decodeSpaces) => {
  try {
    return decodeURIComponent(text);
  } catch {
    return querystring.unescapeBuffer(text, decodeSpaces).toString();
  }
};

/** @param {unknown} value */
function textOf(value) {
  if (typeof value === 'string') return value;
  return Number.isFinite(value) || typeof value === 'bigint' || typeof value === 'boolean' ? `${value}` : '';
}

/** @type {(object?: unknown, sep?: string | null, eq?: string | null, options?: { encodeURIComponent?: (text: string) => string }) => string} */
const stringify = (object, sep, eq, options) => {
  if (typeof object !== 'object' || object === null) return '';
  const encode = typeof options?.encodeURIComponent === 'function' ? options.encodeURIComponent : querystring.escape;
  const fields = [];
  for (const [name, value] of Object.entries(object)) {
    const start = `${encode(name)}${eq || '='}`;
    for (const item of Array.isArray(value) ? value : [value]) fields.push(start + encode(textOf(item)));
  }
  return fields.join(sep || '&');
};

/** @param {string} text */
const decodePlainly = (text) => (text.includes('%') ? unescape(text.replaceAll('+', ' ')) : text.replaceAll('+', ' '));

/** @type {(decode: (text: string) => string) => (text: string) => string} */
const decoding = (decode) => (text) => {
  const escaped = text.replaceAll('+', '%20');
  try {
    return text && decode(escaped);
  } catch {
    return querystring.unescape(escaped, true);
  }
};

/** @type {(text?: unknown, sep?: string | null, eq?: string | null, options?: { maxKeys?: number, decodeURIComponent?: (text: string) => string }) => Query} */
const parse = (text, sep, eq, options) => {
  /** @type {Query} */
  const query = Object.create(null);
  if (typeof text !== 'string') return query;
  const chosen = typeof options?.decodeURIComponent === 'function' ? options.decodeURIComponent : querystring.unescape;
  const decode = chosen === unescape ? decodePlainly : decoding(chosen);
  const most = typeof options?.maxKeys === 'number' ? options.maxKeys : 1000;
  const [separator, equals] = [String(sep || '&'), String(eq || '=')];
  for (const field of separator === '' ? [text] : text.split(separator, most > 0 && Number.isInteger(most) ? Math.min(most, 2 ** 32 - 1) : undefined)) {
    if (field === '') continue;
    const at = field.indexOf(equals);
    const name = decode(at < 0 ? field : field.slice(0, at));
    const value = at < 0 ? '' : decode(field.slice(at + equals.length));
    const before = query[name];
    if (Array.isArray(before)) before.push(value);
    else query[name] = before === undefined ? value : [before, value];
  }
  return query;
};

const querystring = { unescapeBuffer, unescape, escape, stringify, encode: stringify, parse, decode: parse };

module.exports = querystring;
