// ServerResponse.
const binding = require('./binding');
const { channel } = require('../diagnostics_channel/index.js');
const { isHeard } = require('../events/emitter.js');
const { define, derive } = require('../stream/support.js');
const { errors, httpError } = require('./errors.js');
const { flatten, textOf, validateHeaderName } = require('./fields.js');
const { OutgoingMessage } = require('./outgoing.js');
const { STATUS_CODES } = require('./status.js');

/** @typedef {import('./types.js').ServerResponse} Instance */
/** @typedef {import('./types.js').Socket} Socket */

const initOutgoing = /** @type {Function} */ (OutgoingMessage);
const created = channel('http.server.response.created');

const ServerResponse = /** @type {typeof import('./types.js').ServerResponse} */ (derive(
  /** @type {(this: Instance, request: Instance['req'], options?: import('./types.js').OutgoingOptions) => void} */
  function ServerResponse(request, options) {
    initOutgoing.call(this, options);
    this.req = request;
    if (request.method === 'HEAD') this._hasBody = false;
    if (request.httpVersionMinor === 0 || request.httpVersionMajor === 0) {
      this.useChunkedEncodingByDefault = binding.hasToken(String(request.headers?.te), 'chunked');
      this.shouldKeepAlive = false;
    }
    if (created.hasSubscribers) created.publish({ request, response: this });
  },
  OutgoingMessage,
));

/** @param {import('./types.js').OutgoingMessage} response */
function closeResponse(response) {
  if (response._closed) return;
  response.destroyed = response._closed = true;
  if (isHeard(response, 'close')) response.emit('close');
}

/** @this {Socket} */
function onSocketClose() {
  if (this._httpMessage) closeResponse(this._httpMessage);
}

/**
 * Gives a response its turn on a socket.
 * @param {Instance} response
 * @param {Socket} socket
 */
function attach(response, socket) {
  socket._httpMessage = response;
  response.socket = socket;
  if (isHeard(response, 'socket')) response.emit('socket', socket);
  if (response.outputData.length > 0) response._flush();
}

/**
 * Lets the fields given to writeHead replace those that were set before.
 * @param {Instance} response
 * @param {import('./types.js').HeaderList} headers
 */
function merge(response, headers) {
  const flat = /** @type {string[]} */ (flatten(headers));
  const isList = Array.isArray(headers); // which may repeat a name
  for (let i = 0; isList && i < flat.length; i += 2) if (flat[i]) response.removeHeader(flat[i]);
  for (let i = 0; i < flat.length; i += 2) if (flat[i]) response[isList ? 'appendHeader' : 'setHeader'](flat[i], flat[i + 1]);
}

/** @param {unknown} link */
function checkLink(link) {
  if (typeof link === 'string' && binding.isValue(link) && /^<[^>]*>(\s*;\s*[^\s";=]+(=("[^"]*"|[^\s";]*))?)*$/.test(link)) return link;
  throw errors().invalidValue('hints', link, 'must be an array or string of format "</styles.css>; rel=preload; as=style"');
}

/** @type {(this: Instance, ...args: Parameters<Instance['writeHead']>) => Instance} */
function writeHead(status, reason, headers) {
  if (this._header) throw httpError('ERR_HTTP_HEADERS_SENT', 'write');
  const code = status | 0;
  if (code < 100 || code > 999) throw httpError('ERR_HTTP_INVALID_STATUS_CODE', status);
  if (typeof reason === 'string') {
    this.statusMessage = reason;
  } else {
    this.statusMessage ||= STATUS_CODES[code] ?? 'unknown';
    headers ??= reason;
  }
  this.statusCode = code;
  const text = `${this.statusMessage}`;
  if (!binding.isValue(text)) throw httpError('ERR_INVALID_CHAR', 'statusMessage');
  if (headers && this._fields) merge(this, headers);
  if (code < 200 || code === 204 || code === 304) this._hasBody = false;
  // The client was not told to send its body, so what it sends next could be either that or a request.
  if (this._expect_continue && !this._sent100) this.shouldKeepAlive = false;
  this._storeHeader(`HTTP/1.1 ${code} ${text}\r\n`, this._fields ?? headers);
  return this;
}

define(ServerResponse.prototype, {
  statusCode: 200,
  statusMessage: undefined,
  sendDate: true,
  _sent100: false,
  _expect_continue: false,

  writeHead,
  writeHeader: writeHead,
  _implicitHeader() { this.writeHead(this.statusCode); },

  assignSocket(socket) {
    if (socket._httpMessage) throw httpError('ERR_HTTP_SOCKET_ASSIGNED');
    socket.on('close', onSocketClose);
    attach(this, socket);
  },
  detachSocket(socket) {
    socket.removeListener('close', onSocketClose);
    socket._httpMessage = this.socket = null;
  },

  writeContinue(callback) {
    this._writeRaw('HTTP/1.1 100 Continue\r\n\r\n', 'latin1', callback);
    this._sent100 = true;
  },
  writeProcessing(callback) { this._writeRaw('HTTP/1.1 102 Processing\r\n\r\n', 'latin1', callback); },
  writeEarlyHints(hints, callback) {
    if (typeof hints !== 'object' || hints === null || Array.isArray(hints)) throw errors().invalidType('hints', 'object', hints);
    const links = [hints.link ?? []].flat().map(checkLink).join(', ');
    if (links === '') return;
    let head = `HTTP/1.1 103 Early Hints\r\nLink: ${links}\r\n`;
    for (const name of Object.keys(hints)) {
      validateHeaderName(name);
      if (name !== 'link') head += `${name}: ${textOf(name, hints[name])}\r\n`;
    }
    this._writeRaw(`${head}\r\n`, 'latin1', callback);
  },
});

module.exports = { ServerResponse, attach, closeResponse };
