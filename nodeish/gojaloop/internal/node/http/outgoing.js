// OutgoingMessage: what a response and a client's request share. It keeps its output until it has its turn on a socket.
const binding = require('./binding');
const { Buffer } = require('../buffer/buffer.js');
const { isHeard } = require('../events/emitter.js');
const { writeDirectly } = require('../net/direct.js');
const { Stream } = require('../stream/base.js');
const { getDefaultHighWaterMark, none } = require('../stream/state.js');
const { define, derive, nextTick, streamError } = require('../stream/support.js');
const { errors, httpError } = require('./errors.js');
const { flatten, trailerLines, validateField } = require('./fields.js');

/** @typedef {import('./types.js').OutgoingMessage} Instance */
/** @typedef {import('./types.js').Socket} Socket */
/** @typedef {import('../stream/types.js').Callback} Callback */

/** A longer chunk is not worth copying to join it to the head or to its frame. */
const longestJoined = 16 * 1024;

const OutgoingMessage = /** @type {typeof import('./types.js').OutgoingMessage} */ (derive(
  /** @type {(this: Instance, options?: import('./types.js').OutgoingOptions) => void} */
  function OutgoingMessage(options) {
    // An emitter needs no setting up.
    if (!options) return;
    if (options.highWaterMark !== undefined) this._highWaterMark = options.highWaterMark;
    if (options.rejectNonStandardBodyWrites) this._rejectsBody = true;
  },
  Stream,
));

/** @param {unknown} name */
function keyOf(name) {
  if (typeof name !== 'string') throw errors().invalidType('name', 'string', name);
  return name.toLowerCase();
}

/** @type {(chunk: unknown) => asserts chunk is string | Uint8Array} */
const checkChunk = (chunk) => {
  if (typeof chunk === 'string' || chunk instanceof Uint8Array) return;
  throw chunk === null ? streamError('ERR_STREAM_NULL_VALUES') : errors().invalidType('chunk', ['string', 'Buffer', 'Uint8Array'], chunk);
};

/** @type {(chunk: string | Uint8Array, encoding: string | undefined) => number} */
function sizeOf(chunk, encoding) {
  if (typeof chunk !== 'string') return chunk.length;
  if (!encoding || encoding === 'utf8') return binding.utf8Length(chunk);
  return Buffer.from(chunk, encoding).length; // byteLength only estimates for base64 and hex
}

/**
 * Whether ASCII can be added to a chunk.
 * @type {(chunk: string | Uint8Array, encoding: string | undefined) => chunk is string}
 */
const isJoinable = (chunk, encoding) => typeof chunk === 'string' && chunk.length <= longestJoined && (!encoding || encoding === 'utf8' || encoding === 'latin1');

/** @param {string} text */
const isASCII = (text) => binding.utf8Length(text) === text.length;

/**
 * Holds a body to its Content-Length, for strictContentLength.
 * @type {(message: Instance, size: number, isLast: boolean) => void}
 */
function count(message, size, isLast) {
  const total = message._bodyLength + size;
  const promised = message._contentLength;
  const isFramedByLength = promised !== null && message._hasBody && !message._removedContLen && !message.chunkedEncoding && !message.hasHeader('transfer-encoding');
  if (isFramedByLength && (isLast ? total !== promised : total > promised)) throw httpError('ERR_HTTP_CONTENT_LENGTH_MISMATCH', total, promised);
  message._bodyLength = total;
}

/** @type {(message: Instance, error: unknown, callback: Callback | undefined) => void} */
function reportLateWrite(message, error, callback) {
  callback?.(error);
  if (!message.destroyed) message.emit('error', error);
}

/** @type {(message: Instance, error: unknown, callback: Callback | undefined) => void} */
function refuseWrite(message, error, callback) {
  if (!message.destroyed) nextTick(reportLateWrite, message, error, callback);
  else if (callback) nextTick(callback, error);
}

/** @param {Socket} socket */
const uncork = (socket) => socket.uncork();

/**
 * Gathers the writes of this tick into one.
 * @param {Instance} message
 */
function gather({ socket }) {
  if (!socket || socket.writableCorked !== 0) return;
  socket.cork();
  nextTick(uncork, socket);
}

/**
 * Sends a part of the body in its frame, and then the text after, which is Latin-1.
 * @type {(message: Instance, chunk: string | Uint8Array, encoding: string | undefined, after: string, callback?: Callback) => boolean}
 */
function sendPart(message, chunk, encoding, after, callback) {
  const size = message.chunkedEncoding && chunk.length > 0 ? sizeOf(chunk, encoding) : 0;
  if (size === 0) return after === '' ? message._send(chunk, encoding, callback) : message._send(after, 'latin1', callback);
  const before = `${size.toString(16)}\r\n`;
  if (isJoinable(chunk, encoding) && isASCII(after)) return message._send(`${before}${chunk}\r\n${after}`, encoding, callback);
  gather(message);
  message._send(before, 'latin1');
  message._send(chunk, encoding);
  return message._send(`\r\n${after}`, 'latin1', callback);
}

/** @param {Instance} message */
function checkBodyAllowed(message) {
  if (!message._hasBody && message._rejectsBody) throw httpError('ERR_HTTP_BODY_NOT_ALLOWED');
}

/** @param {Instance} message */
const ownSocket = (message) => (message.socket?._httpMessage === message ? message.socket : null);

define(OutgoingMessage.prototype, {
  // The initial values are here, so that a message pays only for those that change.
  socket: null,
  finished: false,
  destroyed: false,
  outputData: none,
  outputSize: 0,
  writable: true,
  chunkedEncoding: false,
  shouldKeepAlive: true,
  useChunkedEncodingByDefault: true,
  maxRequestsOnConnectionReached: false,
  sendDate: false,
  strictContentLength: false,
  _fields: null,
  _header: null,
  _headerSent: false,
  _uniqueHeaders: null,
  _trailer: '',
  _hasBody: true,
  _last: false,
  _closed: false,
  _errored: null,
  _needDrain: false,
  _corked: 0,
  _rejectsBody: false,
  _contentLength: null,
  _bodyLength: 0,
  _removedConnection: false,
  _removedContLen: false,
  _removedTE: false,
  _defaultKeepAlive: true,
  _keepAliveTimeout: 0,
  _maxRequestsPerSocket: null,
  _owner: null,
});

/** @type {Record<string, (this: Instance) => unknown>} */
const getters = {
  errored() { return this._errored; },
  closed() { return this._closed; },
  headersSent() { return Boolean(this._header); },
  writableCorked() { return this._corked; },
  writableEnded() { return this.finished; },
  writableFinished() { return this.finished && this.outputSize === 0 && !ownSocket(this)?.writableLength; },
  writableHighWaterMark() { return this.socket?.writableHighWaterMark ?? this._highWaterMark ?? getDefaultHighWaterMark(); },
  writableLength() { return this.outputSize + (this.socket?.writableLength ?? 0); },
  writableNeedDrain() { return !this.destroyed && !this.finished && this._needDrain; },
  writableObjectMode() { return false; },
};
for (const name of Object.keys(getters)) Object.defineProperty(OutgoingMessage.prototype, name, { get: getters[name], configurable: true });

// The fields.
define(OutgoingMessage.prototype, {
  setHeader(name, value) {
    if (this._header) throw httpError('ERR_HTTP_HEADERS_SENT', 'set');
    validateField(name, value);
    (this._fields ??= Object.create(null))[name.toLowerCase()] = [name, value];
    return this;
  },
  setHeaders(headers) {
    if (this._header) throw httpError('ERR_HTTP_HEADERS_SENT', 'set');
    const source = Object(headers);
    if (Array.isArray(source) || typeof source.keys !== 'function' || typeof source.get !== 'function') {
      throw errors().invalidType('headers', ['Headers', 'Map'], headers);
    }
    const cookies = []; // Headers yields each by itself
    for (const [name, value] of source) {
      if (name === 'set-cookie') cookies.push(value);
      else this.setHeader(name, value);
    }
    if (cookies.length > 0) this.setHeader('set-cookie', cookies.flat());
    return this;
  },
  appendHeader(name, value) {
    if (this._header) throw httpError('ERR_HTTP_HEADERS_SENT', 'append');
    validateField(name, value);
    const field = this._fields?.[name.toLowerCase()];
    if (!field) return this.setHeader(name, value);
    field[1] = [field[1], value].flat();
    return this;
  },
  getHeader(name) {
    const key = keyOf(name);
    return this._fields?.[key]?.[1];
  },
  hasHeader(name) {
    const key = keyOf(name);
    return this._fields?.[key] !== undefined;
  },
  getHeaders() {
    const headers = Object.create(null);
    for (const key in this._fields) headers[key] = this._fields[key][1];
    return headers;
  },
  getHeaderNames() { return Object.keys(this._fields ?? {}); },
  getRawHeaderNames() { return Object.values(this._fields ?? {}).map((field) => field[0]); },
  removeHeader(name) {
    const key = keyOf(name);
    if (this._header) throw httpError('ERR_HTTP_HEADERS_SENT', 'remove');
    if (key === 'connection') this._removedConnection = true;
    else if (key === 'content-length') this._removedContLen = true;
    else if (key === 'transfer-encoding') this._removedTE = true;
    else if (key === 'date') this.sendDate = false;
    delete this._fields?.[key];
  },
  addTrailers(headers) { this._trailer = trailerLines(this, headers); },
  flushHeaders() {
    if (!this._header) this._implicitHeader();
    this._send('');
  },
  _renderHeaders() {
    if (this._header) throw httpError('ERR_HTTP_HEADERS_SENT', 'render');
    return Object.fromEntries(Object.values(this._fields ?? {}));
  },
  _implicitHeader() { throw streamError('ERR_METHOD_NOT_IMPLEMENTED', '_implicitHeader()'); },
  // The head goes out with the first of the body, or at once if it has an Expect field.
  _storeHeader(firstLine, headers) {
    const isList = Array.isArray(headers);
    if (binding.storeHead(this, firstLine, isList ? flatten(headers) : headers, isList)) this._send('');
  },
});

// The body.
define(OutgoingMessage.prototype, {
  get connection() { return /** @type {Instance} */ (this).socket; },
  set connection(socket) { this.socket = socket; },

  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') [encoding, callback] = [undefined, encoding];
    if (typeof callback !== 'function') callback = undefined;
    encoding ??= undefined;
    checkChunk(chunk);
    if (this.finished || this.destroyed) {
      refuseWrite(this, this.finished ? streamError('ERR_STREAM_WRITE_AFTER_END') : streamError('ERR_STREAM_DESTROYED', 'write'), callback);
      return false;
    }
    if (!this._header) this._implicitHeader();
    if (!this._hasBody) {
      checkBodyAllowed(this);
      if (callback) nextTick(callback);
      return true;
    }
    if (this.strictContentLength) count(this, sizeOf(chunk, encoding), false);
    gather(this);
    const hasRoom = sendPart(this, chunk, encoding, '', callback);
    if (!hasRoom) this._needDrain = true;
    return hasRoom;
  },

  end(chunk, encoding, callback) {
    if (typeof chunk === 'function') [chunk, encoding, callback] = [undefined, undefined, /** @type {Callback} */ (chunk)];
    else if (typeof encoding === 'function') [encoding, callback] = [undefined, encoding];
    if (typeof callback !== 'function') callback = undefined;
    encoding ??= undefined;
    if (this.finished) {
      if (chunk) refuseWrite(this, streamError('ERR_STREAM_WRITE_AFTER_END'), callback);
      else if (this.writableFinished) callback?.(streamError('ERR_STREAM_ALREADY_FINISHED', 'end'));
      else if (callback) this.on('finish', callback);
      return this;
    }
    const body = chunk || '';
    checkChunk(body);
    if (!this._header) {
      this._contentLength = sizeOf(body, encoding);
      this._implicitHeader();
    }
    if (chunk) checkBodyAllowed(this);
    if (this.strictContentLength) count(this, sizeOf(body, encoding), true);
    if (callback) this.once('finish', callback);

    const finish = () => {
      if (this.socket?._hadError) return;
      this._owner?.onFinish(this);
      if (isHeard(this, 'finish')) this.emit('finish');
    };
    if (this._hasBody) sendPart(this, body, encoding, this.chunkedEncoding ? `0\r\n${this._trailer}\r\n` : '', finish);
    else this._send('', undefined, finish);
    this.finished = true;
    if (this._corked > 0) this._corked = 0;
    const socket = ownSocket(this);
    if (socket) {
      for (let corks = socket.writableCorked; corks > 0; corks--) socket.uncork();
      if (this.outputData.length === 0) this._finish();
    }
    return this;
  },

  cork() {
    this._corked++;
    this.socket?.cork();
  },
  uncork() {
    if (this._corked > 0) this._corked--;
    this.socket?.uncork();
  },
  pipe(target) {
    this.emit('error', streamError('ERR_STREAM_CANNOT_PIPE'));
    return target;
  },
  setTimeout(milliseconds, callback) {
    if (callback) this.on('timeout', callback);
    if (this.socket) this.socket.setTimeout?.(milliseconds);
    else this.once('socket', (/** @type {Socket} */ socket) => socket.setTimeout?.(milliseconds));
    return this;
  },
  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this._errored = error;
    if (this.socket) this.socket.destroy(error);
    else this.once('socket', (/** @type {Socket} */ socket) => socket.destroy(error));
    return this;
  },

  _send(data, encoding, callback) {
    const head = this._headerSent ? null : this._header;
    if (head !== null) this._headerSent = true;
    const socket = ownSocket(this);
    if (socket && this.outputData.length === 0 && this._writeRaw === plainWriteRaw && data.length <= longestJoined) {
      const hasRoom = writeDirectly(socket, head ?? '', data, encoding, callback);
      if (hasRoom !== undefined) return hasRoom;
    }
    if (head !== null) {
      if (data.length === 0) return this._writeRaw(head, 'latin1', callback);
      if (isJoinable(data, encoding) && isASCII(head)) return this._writeRaw(head + data, encoding, callback);
      gather(this);
      this._writeRaw(head, 'latin1');
    }
    return this._writeRaw(data, encoding, callback);
  },
  _writeRaw(data, encoding, callback) {
    const { socket } = this;
    if (socket?.destroyed) return false;
    if (socket && socket._httpMessage === this && socket.writable) {
      if (this.outputData.length > 0) this._flushOutput(socket);
      return socket.write(data, encoding, callback);
    }
    if (this.outputData === none) this.outputData = [];
    this.outputData.push({ data, encoding, callback });
    this.outputSize += data.length;
    if (this._owner) this._owner.waitingBytes += data.length;
    return this.outputSize < (this._highWaterMark ?? getDefaultHighWaterMark());
  },
  _flushOutput(socket) {
    const { outputData, outputSize } = this;
    if (outputData.length === 0) return undefined;
    this.outputData = none;
    this.outputSize = 0;
    let hasRoom = true;
    socket.cork();
    for (const { data, encoding, callback } of outputData) hasRoom = socket.write(data, encoding, callback);
    socket.uncork();
    if (this._owner) this._owner.waitingBytes -= outputSize;
    return hasRoom;
  },
  _flush() {
    const { socket } = this;
    if (!socket?.writable) return;
    const hasRoom = this._flushOutput(socket);
    if (this.finished) this._finish();
    else if (hasRoom) this._drained();
  },
  _drained() {
    if (!this._needDrain || this.finished) return;
    this._needDrain = false;
    this.emit('drain');
  },
  _finish() { if (isHeard(this, 'prefinish')) this.emit('prefinish'); },
});

const plainWriteRaw = OutgoingMessage.prototype._writeRaw;

Reflect.set(OutgoingMessage.prototype, Symbol.for('nodejs.rejection'), /** @type {(this: Instance, error: unknown) => void} */ (function (error) { this.destroy(error); }));

module.exports = { OutgoingMessage };
