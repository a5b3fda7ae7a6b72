// Turns the fields of an outgoing message into text, and decides how its body is framed and whether its connection lasts.
const binding = require('./binding');
const { httpError } = require('./errors.js');
const { flatten, textOf } = require('./fields.js');
/** @type {(name: unknown, label?: string) => asserts name is string} */
const checkName = require('./fields.js').validateHeaderName;

/** @typedef {import('./types.js').OutgoingMessage} Message */

const [CONNECTION, ENCODING, LENGTH, DATE, EXPECT, TRAILER, KEEP_ALIVE] = [1, 2, 4, 8, 16, 32, 64];

/**
 * A bit for each field that bears on the rest of the head.
 * @type {Record<string, number | undefined>}
 */
const bits = Object.assign(Object.create(null), {
  'connection': CONNECTION, 'transfer-encoding': ENCODING, 'content-length': LENGTH, 'date': DATE, 'expect': EXPECT, 'trailer': TRAILER, 'keep-alive': KEEP_ALIVE,
});

const date = { second: NaN, line: '' };

function dateLine() {
  const second = Math.floor(Date.now() / 1000);
  if (second !== date.second) {
    date.second = second;
    date.line = `Date: ${new Date(second * 1000).toUTCString()}\r\n`;
  }
  return date.line;
}

/**
 * Returns the lines of a field, and notes in message what they say.
 * @param {Message} message
 * @param {string} name
 * @param {unknown} value
 * @param {number | undefined} bit
 * @returns {string}
 */
function linesOf(message, name, value, bit) {
  if (typeof value === 'object' && Array.isArray(value)) {
    const key = name.toLowerCase();
    if ((key === 'cookie' && value.length > 1) || message._uniqueHeaders?.has(key)) return linesOf(message, name, value.join('; '), bit);
    return value.map((item) => linesOf(message, name, item, bit)).join('');
  }
  const text = textOf(name, value);
  if (bit === LENGTH) {
    message._contentLength = Number(text);
  } else if (bit === ENCODING) {
    if (binding.hasToken(text, 'chunked')) message.chunkedEncoding = true;
  } else if (bit === CONNECTION) {
    if (binding.hasToken(text, 'close')) message._last = true;
    else message.shouldKeepAlive = true;
  }
  return `${name}: ${text}\r\n`;
}

/**
 * Returns the lines about the connection, for a message that has no Connection field.
 * @param {Message} message
 * @param {number} given the bits of its fields
 */
function connectionLines(message, given) {
  if (message._removedConnection) {
    message._last = !message.shouldKeepAlive;
    return '';
  }
  if (!message.shouldKeepAlive || !(message.useChunkedEncodingByDefault || given & LENGTH || message.agent)) {
    message._last = true;
    return 'Connection: close\r\n';
  }
  if (message.maxRequestsOnConnectionReached) return 'Connection: close\r\n';
  const timeout = message._keepAliveTimeout;
  if (!timeout || given & KEEP_ALIVE || !message._defaultKeepAlive) return 'Connection: keep-alive\r\n';
  const most = message._maxRequestsPerSocket;
  return `Connection: keep-alive\r\nKeep-Alive: timeout=${Math.floor(timeout / 1000)}${most && most > 0 ? `, max=${most}` : ''}\r\n`;
}

/**
 * Returns the line that frames the body, for a message that has none.
 * @param {Message} message
 * @param {number} given
 */
function framingLine(message, given) {
  if (!message._hasBody) {
    message.chunkedEncoding = false;
    return '';
  }
  if (message.useChunkedEncodingByDefault) {
    if (message._contentLength !== null && !(given & TRAILER) && !message._removedContLen) return `Content-Length: ${message._contentLength}\r\n`;
    if (!message._removedTE) {
      message.chunkedEncoding = true;
      return 'Transfer-Encoding: chunked\r\n';
    }
  }
  message._last = true; // only the end of the connection can end this body
  return '';
}

/**
 * Makes the head. It goes out with the first of the body, or at once if it has an Expect field.
 * @this {Message}
 * @param {string} firstLine
 * @param {import('./types.js').HeaderList | Message['_fields']} [headers]
 */
function storeHeader(firstLine, headers) {
  let head = firstLine;
  let given = 0;
  const set = this._fields;
  if (set && headers === set) {
    for (const key in set) {
      const bit = bits[key];
      given |= bit ?? 0;
      head += linesOf(this, set[key][0], set[key][1], bit);
    }
  } else if (headers) {
    const flat = flatten(/** @type {import('./types.js').HeaderList} */ (headers));
    for (let i = 0; i < flat.length; i += 2) {
      const name = flat[i];
      checkName(name);
      const bit = bits[name.toLowerCase()];
      given |= bit ?? 0;
      head += linesOf(this, name, flat[i + 1], bit);
    }
  }
  if (this.sendDate && !(given & DATE)) head += dateLine();
  if (this.chunkedEncoding && (this.statusCode === 204 || this.statusCode === 304)) {
    // Some peers would wait for a last chunk, and others would take it for the next response.
    this.chunkedEncoding = this.shouldKeepAlive = false;
  }
  if (!(given & CONNECTION)) head += connectionLines(this, given);
  if (!(given & (LENGTH | ENCODING))) head += framingLine(this, given);
  if (given & TRAILER && !this.chunkedEncoding) throw httpError('ERR_HTTP_TRAILER_INVALID');
  this._header = `${head}\r\n`;
  if (given & EXPECT) this._send('');
}

/**
 * @param {Message} message
 * @param {import('./types.js').HeaderList} trailers
 */
function trailerLines(message, trailers) {
  const flat = flatten(trailers);
  let lines = '';
  for (let i = 0; i < flat.length; i += 2) {
    const [name, value] = [flat[i], flat[i + 1]];
    checkName(name, 'Trailer name');
    if (!binding.isValue(`${value}`)) throw httpError('ERR_INVALID_CHAR', `trailer content ["${name}"]`);
    lines += linesOf(message, name, value, undefined);
  }
  return lines;
}

module.exports = { storeHeader, trailerLines };
