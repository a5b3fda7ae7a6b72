// One connection of a server: it turns the socket's data into requests, and gives their responses their turns.
const binding = require('./binding');
const { Buffer } = require('../buffer/buffer.js');
const { channel } = require('../diagnostics_channel/index.js');
const { consuming, partOf } = require('../net/direct.js');
const process = require('../process/index.js');
const { none } = require('../stream/state.js');
const { nextTick } = require('../stream/support.js');
const timers = require('../timers/binding');
const { connectionReset, httpError } = require('./errors.js');
const { endMessage, hasReader, isUntouched, makeMessage, retire } = require('./incoming.js');
const { Parser } = require('./parser.js');
const { attach, closeResponse } = require('./response.js');
const { METHODS, STATUS_CODES } = require('./status.js');

/** @typedef {import('./types.js').IncomingMessage} Request */
/** @typedef {import('./types.js').ServerResponse} Response */
/** @typedef {import('./types.js').Socket} Socket */
/** @typedef {import('./binding').Traits} Traits */

/** No more requests are read while this many wait for the end of their responses. */
const mostPipelined = 128;
const methods = new Set(METHODS);
const requestStart = channel('http.server.request.start');
const responseFinish = channel('http.server.response.finish');

/** @type {Record<string, number | undefined>} */
const statusOfError = { HPE_HEADER_OVERFLOW: 431, HPE_CHUNK_EXTENSIONS_OVERFLOW: 413, ERR_HTTP_REQUEST_TIMEOUT: 408 };

/**
 * A socket knows its connection, so that all sockets can share their listeners.
 * @typedef {Socket & { _served: Connection }} ServedSocket
 */

const now = () => process.uptime() * 1000;

/** @type {(this: ServedSocket, data: Uint8Array | string) => void} */
function onSocketData(data) {
  const chunk = typeof data === 'string' ? Buffer.from(data, this.readableEncoding ?? undefined) : data;
  this._served.onData(chunk, chunk.length);
}

const consume = consuming(onSocketData);

/** @type {[string, (this: ServedSocket, argument: never) => void][]} */
const listeners = [
  ['error', function (error) { this._served.onError(error); }],
  ['end', function () { this._served.onInputEnd(); }],
  ['close', function () { this._served.onClose(); }],
  ['drain', function () { this._served.onDrain(); }],
  ['timeout', function () { this._served.onTimeout(); }],
  ['data', onSocketData],
];

/** @param {Connection} connection */
function onIdle(connection) {
  if (connection.response === null && connection.parser.idle) connection.onTimeout();
}

function refuseEncoding() { throw httpError('ERR_HTTP_SOCKET_ENCODING'); }

/** @type {(request: Request, response: import('./types.js').OutgoingMessage) => void} */
function closeExchange(request, response) {
  if (request.complete && isUntouched(request)) retire(request);
  else if (!hasReader(request)) request._dump();
  closeResponse(response);
}

/** @type {(response: Response, status: number, headers?: string[]) => void} */
function answer(response, status, headers) {
  response.writeHead(status, headers);
  response.end();
}

/**
 * Returns the same object for as long as it is right, since a new one costs half a kilobyte.
 * @param {import('./types.js').Server} server
 * @param {Socket} socket
 */
function responseOptions({ _settings: settings, rejectNonStandardBodyWrites }, { writableHighWaterMark: highWaterMark }) {
  const last = settings.responseOptions;
  if (last.highWaterMark === highWaterMark && last.rejectNonStandardBodyWrites === rejectNonStandardBodyWrites) return last;
  return settings.responseOptions = { highWaterMark, rejectNonStandardBodyWrites };
}

/**
 * These values are on the prototype, so that a connection pays only for those that change. An ordinary one ends up with
 * eight properties of its own, and a ninth would double its size.
 */
const initial = {
  /** The request that is being read. */
  request: /** @type {Request | null} */ (null),
  /** The request that takes the socket with it, once the parser has returned. */
  upgrading: /** @type {Request | null} */ (null),
  /** The response whose turn it is, until it has finished. */
  response: /** @type {Response | null} */ (null),
  /** The responses that wait for their turn, the oldest first. */
  waiting: /** @type {Response[]} */ (none),
  /** The output of those. */
  waitingBytes: 0,
  /** Whether this connection has paused the socket. */
  paused: false,
  /** Whether no further request is to be read. */
  closing: false,
  closed: false,
  failed: false,
  /** Whether the socket's timeout is that for keep-alive. */
  lingering: false,
  /** The timer for keep-alive of a socket that has no timeout of its own. */
  idleTimer: /** @type {ReturnType<typeof timers.setTimer> | null} */ (null),
  idleDelay: 0,
};

class Connection extends /** @type {new () => typeof initial} */ (/** @type {unknown} */ (Object)) {
  /**
   * @param {import('./types.js').Server} server
   * @param {Socket} socket
   */
  constructor(server, socket) {
    super();
    this.server = server;
    this.socket = socket;
    /** @type {Parser} */
    this.parser = new Parser(this, server.maxHeaderSize);
    /** When the wait for the present request began, or 0 if none is awaited. */
    this.since = now();

    Object.assign(socket, { _served: this, server, parser: this.parser, setEncoding: refuseEncoding });
    if (server.timeout) socket.setTimeout?.(server.timeout);
    for (const [name, listener] of listeners) socket.on(name, listener);
    consume(socket, this);
  }

  /** Whether a further request would only add to what the client is not taking. */
  isCongested() {
    if (this.response === null) return false;
    const { socket } = this;
    return this.waiting.length + 1 >= mostPipelined || this.waitingBytes + socket.writableLength > socket.writableHighWaterMark;
  }

  unfinished() { return this.response === null ? [] : [this.response, ...this.waiting]; }

  /** @param {Uint8Array} [unread] */
  pause(unread) {
    this.paused = true;
    this.socket.pause();
    if (unread) this.socket.unshift(unread);
  }

  resume() {
    if (!this.paused) return;
    this.paused = false;
    this.socket.resume();
  }

  /**
   * @param {Uint8Array} input which may be borrowed, so that only what partOf returns can be kept
   * @param {number} length how much of it counts
   */
  onData(input, length) {
    const { parser } = this;
    if (this.closed || (this.closing && this.request === null)) return;
    if (parser.running) { // a stream in memory has answered a write at once
      this.pause(partOf(input, 0, length));
      nextTick(() => this.resume());
      return;
    }
    if (this.since === 0 && this.request === null && this.isCongested()) {
      this.pause(partOf(input, 0, length));
      return;
    }
    const before = parser.messageCount;
    const wasReading = this.request !== null;
    const used = parser.execute(input, length);
    if (typeof used !== 'number') {
      this.onError(used);
    } else if (this.upgrading !== null) {
      this.handOver(this.upgrading, partOf(input, used, length));
    } else if (used < length) {
      if (!this.closing && !this.closed) this.pause(partOf(input, used, length));
    } else if (this.since === 0) {
      // Blank lines are no part of a request, but must not hold a connection open for ever.
      const isBlank = !wasReading && before === parser.messageCount && this.response === null;
      if (isBlank || !parser.idle) this.since = now();
    }
  }

  /**
   * @param {Traits} traits
   * @param {string} method
   * @param {string} url
   * @param {string[]} rawHeaders
   */
  onHead(traits, method, url, rawHeaders) {
    const { server, socket, parser } = this;
    if (!methods.has(method)) return parser.refuse('HPE_INVALID_METHOD', 'the method is unknown');
    if (traits.flaw === 'invalidHost') return parser.refuse('HPE_INVALID_HEADER_TOKEN', 'Host is invalid or repeated');
    if (traits.flaw === 'otherCoding') return parser.refuse('HPE_INVALID_TRANSFER_ENCODING', 'Transfer-Encoding is not plain chunked');
    if (this.lingering) {
      this.lingering = false;
      socket.setTimeout?.(server.timeout || 0);
    }
    const settings = server._settings;
    const request = this.request = makeMessage(settings.IncomingMessage, socket, traits, rawHeaders, server);
    request.method = method;
    request.url = url;
    parser.messageCount++;
    if (traits.upgrade && (request.upgrade = method === 'CONNECT' || Boolean(server.shouldUpgradeCallback(request)))) {
      this.upgrading = request;
      return parser.stop();
    }

    const response = new settings.ServerResponse(request, responseOptions(server, socket));
    response._request = request;
    response._owner = this;
    response._keepAliveTimeout = server.keepAliveTimeout;
    if (!traits.keepAlive || traits.versionMinor === 0) response.shouldKeepAlive = traits.keepAlive;
    if (!traits.keepAlive) this.closing = true;
    if (settings.uniqueHeaders) response._uniqueHeaders = settings.uniqueHeaders;
    if (requestStart.hasSubscribers) requestStart.publish({ request, response, socket, server });
    if (settings.optimizeEmptyRequests && !traits.hasBody && request.headers['content-length'] === undefined) retire(request);
    if (this.response === null) attach(this.response = response, socket);
    else if (this.waiting === none) this.waiting = [response];
    else this.waiting.push(response);
    return this.dispatch(request, response, traits);
  }

  /**
   * @param {Request} request
   * @param {Response} response
   * @param {Traits} traits
   */
  dispatch(request, response, traits) {
    const { server } = this;
    const most = server.maxRequestsPerSocket;
    const isLimited = most !== null && most > 0 && traits.versionMinor === 1;
    if (isLimited) {
      response._maxRequestsPerSocket = most;
      response.maxRequestsOnConnectionReached = this.parser.messageCount >= most;
    }
    if (traits.flaw === 'noHost' && server.requireHostHeader) {
      this.closing = true;
      answer(response, 400, ['Connection', 'close']);
    } else if (isLimited && this.parser.messageCount > most) {
      server.emit('dropRequest', request, this.socket);
      answer(response, 503);
    } else if (!traits.expects) {
      server.emit('request', request, response);
    } else if (binding.hasToken(String(request.headers.expect), '100-continue')) {
      response._expect_continue = true;
      if (server.emit('checkContinue', request, response)) return;
      response.writeContinue();
      server.emit('request', request, response);
    } else if (!server.emit('checkExpectation', request, response)) {
      answer(response, 417);
    }
  }

  /** @param {Uint8Array} chunk */
  onBody(chunk) {
    const { request } = this;
    if (request !== null && !request._dumped && !request.destroyed && !request.push(chunk)) this.pause();
  }

  /** @param {string[] | undefined} rawTrailers */
  onEnd(rawTrailers) {
    const { request } = this;
    this.request = null;
    this.since = 0;
    if (request !== null) endMessage(request, rawTrailers);
    if (this.response === null && this.upgrading === null) this.linger();
    this.resume();
  }

  beforeNext() {
    if (this.closing || this.closed || this.isCongested()) this.parser.stop();
  }

  /** @param {import('./types.js').OutgoingMessage} response */
  onFinish(response) {
    const { socket, response: current } = this;
    if (current !== response) return;
    const request = current._request;
    if (responseFinish.hasSubscribers) responseFinish.publish({ request, response, socket, server: this.server });
    const next = this.response = this.waiting.length > 0 ? this.waiting.shift() ?? null : null;
    if (!hasReader(request) && !isUntouched(request)) request._dump();
    response.socket = null;
    if (socket._httpMessage === response) socket._httpMessage = null;
    nextTick(closeExchange, request, response);
    if (response._last || (this.closing && next === null)) {
      this.closing = true;
      if (socket.destroySoon) socket.destroySoon();
      else socket.end();
    } else if (next !== null) {
      attach(next, socket);
    } else if (this.request === null) {
      this.linger();
    }
    if (this.request === null || request.destroyed) this.resume();
  }

  /** Starts the wait for the next request. */
  linger() {
    const { keepAliveTimeout, keepAliveTimeoutBuffer: buffer } = this.server;
    if (!(keepAliveTimeout > 0) || this.closed) return;
    const delay = Math.min(keepAliveTimeout + (buffer >= 0 && buffer < Infinity ? buffer : 1000), 2 ** 31 - 1);
    if (this.socket.timeout) {
      this.lingering = true;
      this.socket.setTimeout?.(delay);
    } else if (this.idleTimer !== null && delay === this.idleDelay) {
      timers.refreshTimer(this.idleTimer); // which is much cheaper than to set and clear one for each request
    } else {
      if (this.idleTimer !== null) timers.clearTimer(this.idleTimer);
      this.idleDelay = delay;
      this.idleTimer = timers.setTimer(onIdle, delay, false, this);
      timers.unrefTimer(this.idleTimer);
    }
  }

  onDrain() {
    this.socket._httpMessage?._drained();
    if (this.request === null) this.resume();
  }

  onTimeout() {
    const { socket } = this;
    const heeded = [this.request, socket._httpMessage, this.server].map((emitter) => emitter?.emit('timeout', socket));
    if (!heeded.includes(true)) socket.destroy();
  }

  onInputEnd() {
    const error = this.parser.finish();
    if (error) this.onError(error);
    else if (this.server.httpAllowHalfOpen && this.response !== null) this.closing = true;
    else if (this.socket.writable) this.socket.end();
  }

  /** @param {Error & { code?: string }} error */
  onError(error) {
    const { socket } = this;
    if (this.failed && socket.destroyed) return; // the echo of a destroy
    this.failed = true;
    if (this.server.emit('clientError', error, socket)) return;
    if (socket.writable && !socket._httpMessage?._headerSent) {
      const status = statusOfError[error?.code ?? ''] ?? 400;
      socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, 'latin1');
    }
    socket.destroy(error);
  }

  onClose() {
    const responses = this.unfinished();
    this.response = null;
    this.waiting = none;
    this.release();
    for (const response of responses) response._request.destroy(connectionReset('aborted'));
    for (const response of responses) closeResponse(response);
  }

  release() {
    this.closed = true;
    this.request = this.socket.parser = null;
    this.parser.stop();
    if (this.idleTimer !== null) timers.clearTimer(this.idleTimer);
    this.server._settings.connections.delete(this);
  }

  /**
   * Gives the socket to the listeners of 'upgrade' or 'connect'.
   * @param {Request} request
   * @param {Uint8Array} rest what has come after the head
   */
  handOver(request, rest) {
    const { server, socket } = this;
    for (const [name, listener] of listeners) socket.removeListener(name, listener);
    consume(socket, null);
    Reflect.deleteProperty(socket, 'setEncoding');
    this.release();
    if (!request.complete) endMessage(request);
    // Responses to earlier requests may be under way.
    if (this.response !== null) socket.once('close', () => this.onClose());
    socket.readableFlowing = null;
    if (!server.emit(request.method === 'CONNECT' ? 'connect' : 'upgrade', request, socket, rest)) socket.destroy();
  }

  /** Closes the connection unless a request is being read or answered. A response that has ended still goes out. */
  closeIfIdle() {
    if (this.request !== null || this.since !== 0 || !this.unfinished().every((response) => response.finished)) return;
    if (this.response === null) this.socket.destroy();
    else this.closing = true;
  }

  /** Gives up on a request that is taking too long to arrive. */
  checkDeadline() {
    const { headersTimeout, requestTimeout } = this.server;
    if (this.since === 0) return;
    const waited = now() - this.since;
    if (!(this.request === null && headersTimeout > 0 && waited > headersTimeout) && !(requestTimeout > 0 && waited > requestTimeout)) return;
    this.since = 0;
    this.onError(httpError('ERR_HTTP_REQUEST_TIMEOUT'));
  }
}

Object.assign(Connection.prototype, initial);

module.exports = { Connection };
