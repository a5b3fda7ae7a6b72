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

/**
 * Returns the text of each line that a field has. head.go calls it for a value that is not plainly valid.
 * @type {(message: import('./types.js').OutgoingMessage, name: string, value: unknown) => string[]}
 */
function textsOf(message, name, value) {
  if (!Array.isArray(value)) return [textOf(name, value)];
  const key = name.toLowerCase();
  if ((key === 'cookie' && value.length > 1) || message._uniqueHeaders?.has(key)) return [textOf(name, value.join('; '))];
  return value.flatMap((item) => textsOf(message, name, item));
}

/** @type {(name: string, value: unknown) => void} */
const validateHeaderValue = (name, value) => { textOf(name, value); };

/** @type {(name: string, value: unknown) => void} */
function validateField(name, value) {
  if (binding.isPlainField(name, value)) return;
  validateHeaderName(name);
  validateHeaderValue(name, value);
}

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

/**
 * @param {import('./types.js').OutgoingMessage} message
 * @param {import('./types.js').HeaderList} trailers
 */
function trailerLines(message, trailers) {
  const flat = flatten(trailers);
  let lines = '';
  for (let i = 0; i < flat.length; i += 2) {
    const [name, value] = [flat[i], flat[i + 1]];
    validateHeaderName(name, 'Trailer name');
    if (!binding.isValue(`${value}`)) throw httpError('ERR_INVALID_CHAR', `trailer content ["${name}"]`);
    for (const text of textsOf(message, name, value)) lines += `${name}: ${text}\r\n`;
  }
  return lines;
}

module.exports = { isToken, validateField, validateHeaderName, validateHeaderValue, textOf, textsOf, uniqueHeadersOf, flatten, trailerLines };
