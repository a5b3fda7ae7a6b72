// node:http. The server and the client each load only if a script uses them.
const { lazily } = require('../bootstrap/lazily.js');
const { checkInteger } = require('../errors/checks.js');
const { lack } = require('../errors/index.js');
const { validateHeaderName, validateHeaderValue } = require('./fields.js');
const { maxHeaderSize } = require('./parser.js');
const { METHODS, STATUS_CODES } = require('./status.js');

/** @type {(options?: import('./types.js').ServerOptions | Function, listener?: Function) => import('./types.js').Server} */
function createServer(options, listener) {
  return new (require('./server.js').Server)(options, listener);
}

/** @type {(url?: unknown, options?: unknown, callback?: unknown) => import('./client_types.js').ClientRequest} */
function request(url, options, callback) {
  return new (require('./client.js').ClientRequest)(url, options, callback);
}

/** @type {typeof request} */
function get(url, options, callback) {
  return request(url, options, callback).end();
}

/**
 * Parsers are not pooled, so every limit is kept.
 * @param {unknown} most
 */
function setMaxIdleHTTPParsers(most) {
  checkInteger(most, 'max', 1);
}

const http = lazily({ METHODS, STATUS_CODES, maxHeaderSize, createServer, request, get, validateHeaderName, validateHeaderValue, setMaxIdleHTTPParsers }, {
  Agent: () => require('./agent.js').Agent,
  ClientRequest: () => require('./client.js').ClientRequest,
  IncomingMessage: () => require('./incoming.js').IncomingMessage,
  OutgoingMessage: () => require('./outgoing.js').OutgoingMessage,
  ServerResponse: () => require('./response.js').ServerResponse,
  Server: () => require('./server.js').Server,
  _connectionListener: () => require('./server.js').connectionListener,
});

Object.defineProperty(http, 'globalAgent', {
  get: () => require('./agent.js').globalAgent,
  set(agent) { require('./agent.js').globalAgent = agent; },
  enumerable: true,
  configurable: true,
});

module.exports = lack(http, 'http', ['CloseEvent', 'MessageEvent', 'WebSocket', 'setGlobalProxyFromEnv']);
