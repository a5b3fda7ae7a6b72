// The checks of the fields that are sent, and their lines.
const binding = require('./binding');
const { httpError } = require('./errors.js');

/** @type {(text: unknown) => text is string} */
const isToken = (text) => typeof text === 'string' && binding.isToken(text);

/** @type {(name: unknown, label?: string) => asserts name is string} */
const validateHeaderName = (name, label) => {
  if (typeof name !== 'string' || !binding.isToken(name)) throw httpError('ERR_INVALID_HTTP_TOKEN', label || 'Header name', name);
};

/**
 * Returns the very text that it has checked, since an object may give another each time.
 * @param {string} name
 * @param {unknown} value
 */
function textOf(name, value) {
  if (value === undefined) throw httpError('ERR_HTTP_INVALID_HEADER_VALUE', value, name);
  const text = `${value}`;
  if (!binding.isValue(text)) throw httpError('ERR_INVALID_CHAR', `header content ["${name}"]`);
  return text;
}

/** @type {(name: string, value: unknown) => void} */
const validateHeaderValue = (name, value) => { textOf(name, value); };

/**
 * Returns the names whose values are to share one line.
 * @param {unknown} names
 */
const uniqueHeadersOf = (names) => (Array.isArray(names) ? new Set(names.map((name) => String(name).toLowerCase())) : null);

/**
 * Returns the names and values of an object, a list of pairs or a flat list, as a flat list.
 * @param {import('./types.js').HeaderList} headers
 * @returns {readonly unknown[]}
 */
function flatten(headers) {
  const flat = [];
  if (!Array.isArray(headers)) {
    const names = Object.keys(headers);
    for (let i = 0; i < names.length; i++) flat.push(names[i], Reflect.get(headers, names[i]));
  } else if (Array.isArray(headers[0])) {
    for (const pair of headers) flat.push(pair[0], pair[1]);
  } else if (headers.length % 2 === 0) {
    return headers;
  } else {
    throw require('../errors/index.js').invalidValue('headers', headers);
  }
  return flat;
}

module.exports = { isToken, validateHeaderName, validateHeaderValue, textOf, uniqueHeadersOf, flatten };
