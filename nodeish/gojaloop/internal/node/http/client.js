// ClientRequest: its options, its head and its way to a socket. What happens there is in exchange.js.
const { checkBoolean, checkInteger, checkNumber, checkString } = require('../errors/checks.js');
const { abortError, bufferClass, define, derive, errors, nextTick } = require('../stream/support.js');
const agents = require('./agent.js');
const { httpError } = require('./errors.js');
const { Exchange, publish, relayTimeout } = require('./exchange.js');
const { isToken, uniqueHeadersOf } = require('./fields.js');
const { OutgoingMessage } = require('./outgoing.js');

/** @typedef {import('./client_types.js').Agent} Agent */
/** @typedef {import('./client_types.js').ClientRequest} Instance */
/** @typedef {import('./client_types.js').Options} Options */
/** @typedef {import('./client_types.js').Socket} Socket */

const usuallyBodiless = new Set(['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE', 'CONNECT']);
const longestTimeout = 2 ** 31 - 1;

const ClientRequest = /** @type {typeof import('./client_types.js').ClientRequest} */ (derive(
  /** @type {(this: Instance, url?: unknown, given?: unknown, callback?: unknown) => void} */
  function ClientRequest(url, given, callback) {
    const [options, onResponse] = readArguments(url, given, callback);
    Reflect.apply(OutgoingMessage, this, [{ highWaterMark: options.highWaterMark }]);
    const defaultPort = chooseRoute(this, options);
    configure(this, options);
    if (onResponse) this.once('response', /** @type {Function} */ (onResponse));
    startHead(this, options, defaultPort);
    if (options.signal) heed(this, options.signal);
    delete options.signal; // the socket may outlive the request
    connect(this, options);
    publish('request.created', this);
  },
  OutgoingMessage,
));

/**
 * Returns the options as one object of our own, and the callback.
 * @param {unknown} first
 * @param {unknown} second
 * @param {unknown} third
 * @returns {[Options, unknown]}
 */
function readArguments(first, second, third) {
  const options = Object.create(null);
  const isText = typeof first === 'string';
  if (!isText && !(first && Reflect.get(Object(first), 'href') && require('../url/files.js').isURL(first))) {
    return typeof first === 'function' ? [options, first] : [Object.assign(options, first), second];
  }
  const { URL, urlToHttpOptions } = require('../url/index.js');
  Object.assign(options, urlToHttpOptions(isText ? new URL(first) : /** @type {InstanceType<typeof URL>} */ (first)));
  return typeof second === 'function' ? [options, second] : [Object.assign(options, second), third];
}

/** @param {unknown} path */
function checkPath(path) {
  const text = String(path);
  if (/[^\x21-\xff]/.test(text)) throw errors().codedError(TypeError, 'ERR_UNESCAPED_CHARACTERS', 'Request path contains unescaped characters');
  return text;
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function checkHost(value, name) {
  if (value === undefined || value === null || typeof value === 'string') return value;
  throw errors().invalidType(name, ['string', 'undefined', 'null'], value);
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function checkTimeout(value, name) {
  checkNumber(value, name);
  if (value < 0 || !Number.isFinite(value)) throw errors().outOfRange(name, 'a non-negative finite number', value);
  if (value <= longestTimeout) return value;
  const warning = `${value} does not fit into a 32-bit signed integer.\nTimer duration was truncated to ${longestTimeout}.`;
  require('../process/index.js').emitWarning(warning, 'TimeoutOverflowWarning');
  return longestTimeout;
}

/**
 * @param {Options} options
 * @param {Agent} usual
 * @returns {Agent | undefined}
 */
function chooseAgent({ agent, createConnection }, usual) {
  if (agent === false) return Reflect.construct(usual.constructor, []);
  if (agent === undefined || agent === null) return typeof createConnection === 'function' ? undefined : usual;
  if (typeof agent.addRequest !== 'function') throw errors().invalidType('options.agent', ['Agent-like Object', 'undefined', 'false'], agent);
  return agent;
}

/**
 * Settles the agent, protocol, host, port and path. Returns the port that the field Host need not name.
 * @param {Instance} request
 * @param {Options} options
 */
function chooseRoute(request, options) {
  const usual = options._defaultAgent || agents.globalAgent;
  const agent = request.agent = chooseAgent(options, usual);
  request.path = options.path || '/';
  const protocol = request.protocol = options.protocol || usual.protocol;
  const expected = agent?.protocol || usual.protocol;
  if (protocol !== expected) {
    throw errors().codedError(TypeError, 'ERR_INVALID_PROTOCOL', `Protocol "${protocol}" not supported. Expected "${expected}"`);
  }
  const defaultPort = options.defaultPort || agent?.defaultPort;
  options.port ||= defaultPort || 80;
  request.host = options.host = checkHost(options.hostname, 'options.hostname') || checkHost(options.host, 'options.host') || 'localhost';
  request.socketPath = options.socketPath;
  return defaultPort;
}

/**
 * @param {Instance} request
 * @param {Options} options
 */
function configure(request, { method, timeout, maxHeaderSize, insecureHTTPParser, joinDuplicateHeaders }) {
  if (timeout !== undefined) request.timeout = checkTimeout(timeout, 'timeout');
  if (method !== undefined && method !== null) checkString(method, 'options.method');
  if (method && !isToken(method)) throw httpError('ERR_INVALID_HTTP_TOKEN', 'Method', method);
  if (maxHeaderSize !== undefined) checkInteger(maxHeaderSize, 'maxHeaderSize', 0);
  if (insecureHTTPParser !== undefined) checkBoolean(insecureHTTPParser, 'options.insecureHTTPParser');
  if (joinDuplicateHeaders !== undefined) checkBoolean(joinDuplicateHeaders, 'options.joinDuplicateHeaders');

  request.method = method ? method.toUpperCase() : 'GET';
  request.maxHeaderSize = maxHeaderSize;
  request.insecureHTTPParser = insecureHTTPParser;
  request.joinDuplicateHeaders = joinDuplicateHeaders;
  request.useChunkedEncodingByDefault = !usuallyBodiless.has(request.method);
  request.res = request.parser = request.timeoutCb = request.maxHeadersCount = null;
  request._ended = request.aborted = request.upgradeOrConnect = request.reusedSocket = false;

  // An agent with a limit may have another request waiting for the socket, even if it keeps none idle.
  const { agent } = request;
  request.shouldKeepAlive = agent !== undefined && (Boolean(agent.keepAlive) || Number.isFinite(agent.maxSockets));
  request._last = !request.shouldKeepAlive;
}

/** @param {Instance} request */
const requestLine = (request) => `${request.method} ${request.path} HTTP/1.1\r\n`;

/**
 * Sets the first fields. A list of fields is the whole head, and so is what comes with Expect.
 * @param {Instance} request
 * @param {Options} options
 * @param {number | undefined} defaultPort
 */
function startHead(request, { headers, auth, port, setHost, setDefaultHeaders, uniqueHeaders }, defaultPort) {
  if (setDefaultHeaders === false) request._removedConnection = request._removedContLen = request._removedTE = true;
  request._uniqueHeaders = uniqueHeadersOf(uniqueHeaders);
  if (Array.isArray(headers)) {
    request._storeHeader(requestLine(request), headers);
    return;
  }
  if (headers) for (const name of Object.keys(headers)) request.setHeader(name, headers[name]);
  if ((setHost === undefined ? setDefaultHeaders !== false : setHost) && !request.getHeader('host')) {
    const { host } = request;
    const isBareIPv6 = host.indexOf(':') !== host.lastIndexOf(':') && !host.startsWith('[');
    request.setHeader('Host', (isBareIPv6 ? `[${host}]` : host) + (Number(port) === defaultPort ? '' : `:${port}`));
  }
  if (auth && !request.getHeader('authorization')) request.setHeader('Authorization', `Basic ${bufferClass().from(auth).toString('base64')}`);
  if (request.getHeader('expect')) request._implicitHeader();
}

/**
 * @param {Instance} request
 * @param {import('../stream/types.js').Signal} signal
 */
function heed(request, signal) {
  if (typeof signal !== 'object' || !('aborted' in signal)) throw errors().invalidType('signal', 'AbortSignal', signal);
  const abort = () => { request.destroy(abortError(signal)); };
  if (signal.aborted) abort();
  else request.once('close', require('../events/sources.js').addAbortListener(signal, abort)[Symbol.dispose]);
}

/**
 * @param {Instance} request
 * @param {Options} options
 */
function connect(request, options) {
  if (request.agent) {
    request.agent.addRequest(request, options);
    return;
  }
  let settled = false;
  /** @type {import('./client_types.js').Created} */
  const settle = (error, socket) => {
    if (settled || !(error || socket)) return;
    settled = true;
    request.onSocket(error ? undefined : socket, error);
  };
  options.path = options.socketPath; // to net, a path is that of a pipe
  try {
    settle(null, options.createConnection?.(options, settle));
  } catch (error) {
    settle(error);
  }
}

/**
 * @param {Instance} request
 * @param {(socket: Socket) => void} f
 */
function whenConnected(request, f) {
  const { socket } = request;
  if (!socket) request.once('socket', () => whenConnected(request, f));
  else if (socket.connecting) socket.once('connect', () => f(socket));
  else f(socket);
}

define(ClientRequest.prototype, {
  _implicitHeader() {
    if (this._header) throw httpError('ERR_HTTP_HEADERS_SENT', 'render');
    this._storeHeader(requestLine(this), this._fields);
  },

  _finish() {
    OutgoingMessage.prototype._finish.call(this);
    publish('request.start', this);
  },

  /**
   * @param {Socket} [socket]
   * @param {unknown} [error] why there is no socket to use
   */
  onSocket(socket, error) { Exchange.begin(this, socket, error); },

  abort() {
    if (!this.aborted) nextTick(() => { this.emit('abort'); });
    this.aborted = true;
    this.destroy();
  },

  /** @param {unknown} [error] */
  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this._errored = error;
    this.res?._dump();
    this.socket?.destroy(error);
    return this;
  },

  /**
   * @param {number} milliseconds
   * @param {() => void} [callback]
   */
  setTimeout(milliseconds, callback) {
    if (this._ended) return this;
    const timeout = checkTimeout(milliseconds, 'msecs');
    if (callback) this.once('timeout', callback);
    relayTimeout(this);
    whenConnected(this, (socket) => socket.setTimeout?.(timeout));
    return this;
  },

  /** @param {() => void} [callback] */
  clearTimeout(callback) { this.setTimeout(0, callback); },

  /** @param {boolean} [on] */
  setNoDelay(on) { whenConnected(this, (socket) => socket.setNoDelay?.(on)); },

  /**
   * @param {boolean} [on]
   * @param {number} [delay]
   */
  setSocketKeepAlive(on, delay) { whenConnected(this, (socket) => socket.setKeepAlive?.(on, delay)); },
});

// The path goes into the head as it stands, so it is checked whenever it changes.
Object.defineProperty(ClientRequest.prototype, 'path', {
  /** @this {Instance} */
  get() { return this._path; },
  /** @type {(this: Instance, path: unknown) => void} */
  set(path) { this._path = checkPath(path); },
  enumerable: true,
  configurable: true,
});

module.exports = { ClientRequest };
