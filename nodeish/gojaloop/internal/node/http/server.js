// Server. What it adds to net.Server is exported apart, for https to add to tls.Server.
const checks = require('../errors/checks.js');
const net = require('../net/index.js');
const { define, derive } = require('../stream/support.js');
const { clearInterval, setInterval } = require('../timers/index.js');
const { Connection } = require('./connection.js');
const { errors } = require('./errors.js');
const { uniqueHeadersOf } = require('./fields.js');
const { IncomingMessage } = require('./incoming.js');
const { ServerResponse } = require('./response.js');
const { STATUS_CODES } = require('./status.js');

/** @typedef {import('./types.js').Server} Instance */
/** @typedef {import('./types.js').ServerOptions} Options */

/** @type {(value: unknown, name: string, least: number) => void} */
const checkInteger = checks.checkInteger;
/** @type {Record<'checkBoolean' | 'checkFunction' | 'checkObject', (value: unknown, name: string) => void>} */
const { checkBoolean, checkFunction, checkObject } = checks;

/** @this {Instance} */
function hasUpgradeListener() { return this.listenerCount('upgrade') > 0; }

/**
 * Checks the options that are about HTTP, and gives server its properties.
 * @param {Instance} server
 * @param {Options} options
 */
function initServer(server, options) {
  for (const name of /** @type {const} */ (['maxHeaderSize', 'requestTimeout', 'headersTimeout', 'keepAliveTimeout', 'keepAliveTimeoutBuffer', 'connectionsCheckingInterval'])) {
    if (options[name] !== undefined) checkInteger(options[name], name, 0);
  }
  for (const name of /** @type {const} */ (['insecureHTTPParser', 'requireHostHeader', 'joinDuplicateHeaders', 'rejectNonStandardBodyWrites', 'optimizeEmptyRequests'])) {
    if (options[name] !== undefined) checkBoolean(options[name], `options.${name}`);
  }
  const { requestTimeout = 300_000, headersTimeout = Math.min(60_000, requestTimeout), shouldUpgradeCallback = hasUpgradeListener } = options;
  if (requestTimeout > 0 && headersTimeout > requestTimeout) throw errors().outOfRange('headersTimeout', '<= requestTimeout', headersTimeout);
  checkFunction(shouldUpgradeCallback, 'options.shouldUpgradeCallback');
  Object.assign(server, {
    requestTimeout,
    headersTimeout,
    shouldUpgradeCallback,
    maxHeaderSize: options.maxHeaderSize,
    insecureHTTPParser: options.insecureHTTPParser,
    keepAliveTimeout: options.keepAliveTimeout ?? 5000,
    keepAliveTimeoutBuffer: options.keepAliveTimeoutBuffer ?? 1000,
    connectionsCheckingInterval: options.connectionsCheckingInterval ?? 30_000,
    requireHostHeader: options.requireHostHeader ?? true,
    joinDuplicateHeaders: options.joinDuplicateHeaders,
    rejectNonStandardBodyWrites: options.rejectNonStandardBodyWrites ?? false,
    httpAllowHalfOpen: false,
    timeout: 0,
    maxHeadersCount: null,
    maxRequestsPerSocket: 0,
  });
  /** @type {Instance['_settings']} */
  const settings = {
    IncomingMessage: options.IncomingMessage ?? IncomingMessage,
    ServerResponse: options.ServerResponse ?? ServerResponse,
    uniqueHeaders: uniqueHeadersOf(options.uniqueHeaders),
    optimizeEmptyRequests: options.optimizeEmptyRequests ?? false,
    responseOptions: {},
    connections: new Set(),
    sweeper: null,
  };
  Object.defineProperty(server, '_settings', { value: settings, configurable: true });
}

/**
 * One timer looks at the deadlines of all connections, for as long as there are some.
 * @param {Instance['_settings']} settings
 */
function sweep(settings) {
  for (const connection of settings.connections) connection.checkDeadline();
  if (settings.connections.size > 0) return;
  clearInterval(settings.sweeper);
  settings.sweeper = null;
}

/**
 * @this {Instance}
 * @param {import('./types.js').Socket} socket
 */
function connectionListener(socket) {
  const settings = this._settings;
  settings.connections.add(new Connection(this, socket));
  settings.sweeper ??= setInterval(sweep, this.connectionsCheckingInterval, settings).unref();
}

/**
 * Answers a request whose async listener has failed, for captureRejections.
 * @param {import('./types.js').ServerResponse} response
 */
function answerRejection(response) {
  if (response.headersSent || response.writableEnded) {
    response.destroy();
    return;
  }
  for (const name of response.getHeaderNames()) response.removeHeader(name);
  response.statusCode = 500;
  response.end(STATUS_CODES[500]);
}

/**
 * @param {object} parent the prototype of net.Server or tls.Server
 * @returns {Partial<Instance> & Record<symbol, Function> & ThisType<Instance>}
 */
function serverMethods(parent) {
  const rejection = Symbol.for('nodejs.rejection');
  return {
    close(...args) {
      this.closeIdleConnections();
      Reflect.apply(Reflect.get(parent, 'close'), this, args);
      return this;
    },
    closeAllConnections() { for (const { socket } of this._settings.connections) socket.destroy(); },
    closeIdleConnections() { for (const connection of this._settings.connections) connection.closeIfIdle(); },
    setTimeout(milliseconds, callback) {
      this.timeout = milliseconds;
      if (callback) this.on('timeout', callback);
      return this;
    },
    /** @type {(this: Instance, error: unknown, event: string, ...args: unknown[]) => void} */
    [rejection](error, event, ...args) {
      const inherited = Reflect.get(parent, rejection);
      if (event === 'request') answerRejection(/** @type {import('./types.js').ServerResponse} */ (args[1]));
      else if (inherited) Reflect.apply(inherited, this, [error, event, ...args]);
      else this.emit('error', error);
    },
  };
}

const Server = /** @type {typeof import('./types.js').Server} */ (derive(
  /** @type {(this: Instance, options?: Options | Function | null, listener?: Function) => unknown} */
  function Server(options, listener) {
    if (!(this instanceof Server)) return Reflect.construct(Server, [options, listener]);
    if (typeof options === 'function') [options, listener] = [{}, options];
    checkObject(options ??= {}, 'options');
    const { noDelay = true, keepAlive, keepAliveInitialDelay, highWaterMark } = options;
    initServer(this, options);
    Reflect.apply(net.Server, this, [{ allowHalfOpen: true, noDelay, keepAlive, keepAliveInitialDelay, highWaterMark }]);
    if (listener) this.on('request', listener);
    this.on('connection', connectionListener);
    return undefined;
  },
  net.Server,
));

define(Server.prototype, serverMethods(net.Server.prototype));

module.exports = { Server, initServer, serverMethods, connectionListener };
