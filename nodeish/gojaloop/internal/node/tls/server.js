// tls.Server.
const { checkFunction, checkNumber, checkObject } = require('../errors/checks.js');
const { codedError, invalidType, lack } = require('../errors/index.js');
const net = require('../net/server.js');
const { define, derive } = require('../stream/support.js');
const timers = require('../timers/binding');
const { SecureContext, encodeProtocols } = require('./context.js');
const { callbackConflict } = require('./handshake.js');
const { TLSSocket } = require('./socket.js');

/** @typedef {import('./types.js').Server} Instance */
/** @typedef {import('./types.js').Options} Options */

/**
 * A socket is the server's concern until its handshake has succeeded, and its errors are no reason to crash.
 * @this {Instance}
 * @param {import('./types.js').Transport} transport
 */
function onConnection(transport) {
  const { requestCert, rejectUnauthorized, ALPNProtocols, ALPNCallback, pauseOnConnect, highWaterMark } = this;
  const socket = new TLSSocket(transport, {
    isServer: true, server: this, secureContext: this._sharedCreds, requestCert, rejectUnauthorized, ALPNProtocols, ALPNCallback, pauseOnConnect, highWaterMark,
    SNICallback: this._SNICallback ?? ((name, done) => done(null, this._contexts.findLast(([pattern]) => pattern.test(name))?.[1])),
  });
  const expire = () => socket.destroy(codedError(Error, 'ERR_TLS_HANDSHAKE_TIMEOUT', 'TLS handshake timeout'));
  const timer = timers.setTimer(expire, Math.min(Math.max(this._handshakeTimeout, 1), 2 ** 31 - 1), false);
  timers.unrefTimer(timer);
  /** @param {unknown} error */
  const onError = (error) => {
    socket.removeListener('close', onClose);
    timers.clearTimer(timer);
    this.emit('tlsClientError', error, socket);
  };
  const onClose = () => onError(Object.assign(new Error('socket hang up'), { code: 'ECONNRESET' }));
  socket.once('error', onError).once('close', onClose);
  if (this.listenerCount('keylog') > 0) socket.on('keylog', (/** @type {unknown} */ line) => this.emit('keylog', line, socket));
  socket.once('secure', () => {
    timers.clearTimer(timer);
    socket.removeListener('error', onError).removeListener('close', onClose);
    this.emit('secureConnection', socket);
  });
}

const Server = /** @type {typeof import('./types.js').Server} */ (derive(
  /** @type {(this: Instance, given?: Options | Function | null, listener?: Function) => unknown} */
  function Server(given, listener) {
    if (!(this instanceof Server)) return Reflect.construct(Server, [given, listener]);
    if (typeof given === 'function') [given, listener] = [null, given];
    const options = given ?? {};
    if (typeof options !== 'object') throw invalidType('options', 'Object', options);
    const { ALPNCallback, ALPNProtocols, SNICallback } = options;
    if (ALPNCallback && ALPNProtocols) throw callbackConflict();
    if (ALPNCallback) checkFunction(ALPNCallback, 'options.ALPNCallback');
    if (SNICallback) checkFunction(SNICallback, 'options.SNICallback');
    this._handshakeTimeout = options.handshakeTimeout || 120_000;
    checkNumber(this._handshakeTimeout, 'options.handshakeTimeout');
    this._contexts = [];
    this._SNICallback = SNICallback || undefined;
    this.ALPNCallback = ALPNCallback || undefined;
    this.ALPNProtocols = encodeProtocols(ALPNProtocols);
    Object.assign(this, { requestCert: Boolean(options.requestCert), rejectUnauthorized: options.rejectUnauthorized !== false });
    this.setSecureContext(options);
    Reflect.apply(net.Server, this, [options, onConnection]);
    if (listener) this.on('secureConnection', listener);
    return undefined;
  },
  net.Server,
));

define(Server.prototype, {
  setSecureContext(options) {
    checkObject(options, 'options');
    this._sharedCreds = new SecureContext(options);
  },
  addContext(name, context) {
    if (!name) throw codedError(Error, 'ERR_TLS_REQUIRED_SERVER_NAME', '"servername" is required parameter for Server.addContext');
    const pattern = name.replace(/[^\w*]/g, '\\$&').replaceAll('*', '[^.]*');
    this._contexts.push([new RegExp(`^${pattern}$`, 'i'), context instanceof SecureContext ? context : new SecureContext(context)]);
  },
});
lack(Server.prototype, 'tls.Server', ['getTicketKeys', 'setTicketKeys']);

const rejection = Symbol.for('nodejs.rejection');

/** @type {(this: Instance, error: unknown, event: unknown, socket: unknown) => void} */
function onRejection(error, event, socket) {
  Reflect.apply(Reflect.get(net.Server.prototype, rejection), this, [error, event === 'secureConnection' ? 'connection' : event, socket]);
}
Reflect.set(Server.prototype, rejection, onRejection);

module.exports = { Server };
