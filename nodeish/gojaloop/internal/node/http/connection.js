// One connection of a server: it turns the socket's data into requests, and gives their responses their turns.
const binding = require('./binding');
const { Buffer } = require('../buffer/buffer.js');
const { channel } = require('../diagnostics_channel/index.js');
const process = require('../process/index.js');
const { nextTick } = require('../stream/support.js');
const timers = require('../timers/binding');
const { connectionReset, httpError } = require('./errors.js');
const { endMessage, hasReader, isUntouched, retire, takeHead } = require('./incoming.js');
const { Parser } = require('./parser.js');
const { attach, closeResponse } = require('./response.js');
const { METHODS, STATUS_CODES } = require('./status.js');

/** @typedef {import('./types.js').IncomingMessage} Request */
/** @typedef {import('./types.js').ServerResponse} Response */
/** @typedef {import('./types.js').Socket} Socket */
/** @typedef {import('./binding').Head} Head */
/** @typedef {{ request: Request, response: Response }} Exchange */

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

/** @type {[string, (this: ServedSocket, argument: never) => void][]} */
const listeners = [
  ['error', function (error) { this._served.onError(error); }],
  ['end', function () { this._served.onInputEnd(); }],
  ['close', function () { this._served.onClose(); }],
  ['drain', function () { this._served.onDrain(); }],
  ['timeout', function () { this._served.onTimeout(); }],
  ['data', function (chunk) { this._served.onData(chunk); }],
];

/** @param {Connection} connection */
function onIdle(connection) {
  if (connection.exchanges.length === 0 && connection.parser.idle) connection.onTimeout();
}

function refuseEncoding() { throw httpError('ERR_HTTP_SOCKET_ENCODING'); }

/** @param {Exchange} exchange */
function closeExchange({ request, response }) {
  if (request.complete && isUntouched(request)) retire(request);
  else if (!hasReader(request)) request._dump();
  closeResponse(response);
}

/** @type {(response: Response, status: number, headers?: string[]) => void} */
function answer(response, status, headers) {
  response.writeHead(status, headers);
  response.end();
}

/** These values are on the prototype, so that a connection pays only for those that change. */
const initial = {
  /** The request that is being read. */
  request: /** @type {Request | null} */ (null),
  /** The request that takes the socket with it, once the parser has returned. */
  upgrading: /** @type {Request | null} */ (null),
  requestCount: 0,
  /** The output of the responses that wait for their turn. */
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
    /**
     * Those whose responses have not finished, the oldest first.
     * @type {Exchange[]}
     */
    this.exchanges = [];
    /** When the wait for the present request began, or 0 if none is awaited. */
    this.since = now();

    Object.assign(socket, { _served: this, server, parser: this.parser, setEncoding: refuseEncoding });
    if (server.timeout) socket.setTimeout?.(server.timeout);
    for (const [name, listener] of listeners) socket.on(name, listener);
  }

  /** Whether a further request would only add to what the client is not taking. */
  isCongested() {
    const { socket, exchanges } = this;
    if (exchanges.length === 0) return false;
    return exchanges.length >= mostPipelined || this.waitingBytes + socket.writableLength > socket.writableHighWaterMark;
  }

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

  /** @param {Uint8Array | string} data */
  onData(data) {
    const { parser } = this;
    const chunk = typeof data === 'string' ? Buffer.from(data, this.socket.readableEncoding ?? undefined) : data;
    if (this.closed || (this.closing && this.request === null)) return;
    if (parser.running) { // a stream in memory has answered a write at once
      this.pause(chunk);
      nextTick(() => this.resume());
      return;
    }
    if (this.since === 0 && this.request === null && this.isCongested()) {
      this.pause(chunk);
      return;
    }
    const before = this.requestCount;
    const wasReading = this.request !== null;
    const used = parser.execute(chunk);
    if (typeof used !== 'number') {
      this.onError(used);
    } else if (this.upgrading !== null) {
      this.handOver(this.upgrading, chunk.subarray(used));
    } else if (used < chunk.length) {
      if (!this.closing && !this.closed) this.pause(chunk.subarray(used));
    } else if (this.since === 0) {
      // Blank lines are no part of a request, but must not hold a connection open for ever.
      const isBlank = !wasReading && before === this.requestCount && this.exchanges.length === 0;
      if (isBlank || !parser.idle) this.since = now();
    }
  }

  /** @param {Head} head */
  onHead(head) {
    const { server, socket, parser } = this;
    if (!methods.has(head.method ?? '')) return parser.refuse('HPE_INVALID_METHOD', 'the method is unknown');
    if (head.flaw === 'invalidHost') return parser.refuse('HPE_INVALID_HEADER_TOKEN', 'Host is invalid or repeated');
    if (head.flaw === 'otherCoding') return parser.refuse('HPE_INVALID_TRANSFER_ENCODING', 'Transfer-Encoding is not plain chunked');
    if (this.lingering) {
      this.lingering = false;
      socket.setTimeout?.(server.timeout || 0);
    }
    const settings = server._settings;
    const request = this.request = new settings.IncomingMessage(socket);
    takeHead(request, head, server.maxHeadersCount, server.joinDuplicateHeaders);
    this.requestCount++;
    if (head.upgrade && (request.upgrade = head.method === 'CONNECT' || Boolean(server.shouldUpgradeCallback(request)))) {
      this.upgrading = request;
      return parser.stop();
    }

    const response = new settings.ServerResponse(request, { highWaterMark: socket.writableHighWaterMark, rejectNonStandardBodyWrites: server.rejectNonStandardBodyWrites });
    response._owner = this;
    response._keepAliveTimeout = server.keepAliveTimeout;
    if (!head.keepAlive || head.versionMinor === 0) response.shouldKeepAlive = head.keepAlive;
    if (!head.keepAlive) this.closing = true;
    if (settings.uniqueHeaders) response._uniqueHeaders = settings.uniqueHeaders;
    if (requestStart.hasSubscribers) requestStart.publish({ request, response, socket, server });
    if (settings.optimizeEmptyRequests && !head.hasBody && request.headers['content-length'] === undefined) retire(request);
    if (this.exchanges.push({ request, response }) === 1) attach(response, socket);
    return this.dispatch(request, response, head);
  }

  /**
   * @param {Request} request
   * @param {Response} response
   * @param {Head} head
   */
  dispatch(request, response, head) {
    const { server } = this;
    const most = server.maxRequestsPerSocket;
    const isLimited = most !== null && most > 0 && head.versionMinor === 1;
    if (isLimited) {
      response._maxRequestsPerSocket = most;
      response.maxRequestsOnConnectionReached = this.requestCount >= most;
    }
    if (head.flaw === 'noHost' && server.requireHostHeader) {
      this.closing = true;
      answer(response, 400, ['Connection', 'close']);
    } else if (isLimited && this.requestCount > most) {
      server.emit('dropRequest', request, this.socket);
      answer(response, 503);
    } else if (!head.expects) {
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
    if (this.closing || this.closed || this.isCongested()) this.parser.stop();
    if (this.exchanges.length === 0 && this.upgrading === null) this.linger();
    this.resume();
  }

  /** @param {import('./types.js').OutgoingMessage} response */
  onFinish(response) {
    const { socket, exchanges } = this;
    const exchange = exchanges[0];
    if (exchange?.response !== response) return;
    const { request } = exchange;
    if (responseFinish.hasSubscribers) responseFinish.publish({ request, response, socket, server: this.server });
    exchanges.shift();
    if (!hasReader(request) && !isUntouched(request)) request._dump();
    response.socket = null;
    if (socket._httpMessage === response) socket._httpMessage = null;
    nextTick(closeExchange, exchange);
    if (response._last || (this.closing && exchanges.length === 0)) {
      this.closing = true;
      if (socket.destroySoon) socket.destroySoon();
      else socket.end();
    } else if (exchanges.length > 0) {
      attach(exchanges[0].response, socket);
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
    else if (this.server.httpAllowHalfOpen && this.exchanges.length > 0) this.closing = true;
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
    const exchanges = this.exchanges.splice(0);
    this.release();
    for (const { request } of exchanges) request.destroy(connectionReset('aborted'));
    for (const { response } of exchanges) closeResponse(response);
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
    Reflect.deleteProperty(socket, 'setEncoding');
    this.release();
    if (!request.complete) endMessage(request);
    // Responses to earlier requests may be under way.
    if (this.exchanges.length > 0) socket.once('close', () => this.onClose());
    socket.readableFlowing = null;
    if (!server.emit(request.method === 'CONNECT' ? 'connect' : 'upgrade', request, socket, rest)) socket.destroy();
  }

  /** Closes the connection unless a request is being read or answered. A response that has ended still goes out. */
  closeIfIdle() {
    if (this.request !== null || this.since !== 0 || !this.exchanges.every(({ response }) => response.finished)) return;
    if (this.exchanges.length === 0) this.socket.destroy();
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
