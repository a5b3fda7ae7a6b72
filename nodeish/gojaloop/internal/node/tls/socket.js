// TLSSocket and connect.
const binding = require('./binding');
const { Buffer } = require('../buffer/buffer.js');
const { checkFunction, checkInteger, checkNumber, checkString } = require('../errors/checks.js');
const { codedError, invalidType, invalidValue, lack } = require('../errors/index.js');
const { Socket } = require('../net/socket.js');
const { isIP, normalizeArgs } = require('../net/support.js');
const { Duplex } = require('../stream/duplex.js');
const { define, derive } = require('../stream/support.js');
const { describe } = require('./certificate.js');
const { firstVersion, versions } = require('./context.js');
const { Link } = require('./link.js');
const { rejectsByDefault } = require('./settings.js');
const { curves, suites } = require('./suites.js');

/** @typedef {import('./types.js').TLSSocket} Instance */
/** @typedef {import('./types.js').Options} Options */
/** @typedef {import('./types.js').Transport} Transport */

const connectionEvents = ['lookup', 'connectionAttempt', 'connectionAttemptFailed', 'connectionAttemptTimeout', 'ready'];

/**
 * Makes the transport's connection look like the socket's own.
 * @param {Instance} socket
 * @param {Transport} transport
 */
function awaitConnection(socket, transport) {
  socket.connecting = true;
  for (const event of connectionEvents) transport.on(event, (/** @type {unknown[]} */ ...args) => socket.emit(event, ...args));
  transport.once('connect', () => {
    socket.connecting = false;
    socket._unrefTimer();
    socket.emit('connect');
  });
}

/**
 * A client that fails its handshake must not crash a server that has no listener for errors yet.
 * @param {Instance} socket
 */
function serve(socket) {
  const report = (/** @type {unknown} */ error) => socket.emit('_tlsError', error);
  socket.on('error', report).once('secure', () => socket.removeListener('error', report));
  socket._start();
}

const TLSSocket = /** @type {typeof import('./types.js').TLSSocket} */ (derive(
  /** @type {(this: Instance, given?: Transport | null, settings?: Options) => unknown} */
  function TLSSocket(given, settings) {
    if (!(this instanceof TLSSocket)) return Reflect.construct(TLSSocket, [given, settings]);
    if (given && (typeof given.on !== 'function' || typeof given.write !== 'function')) throw invalidType('socket', 'Duplex', given);
    const options = { ...settings };
    const { highWaterMark, signal, onread, noDelay, keepAlive, keepAliveInitialDelay, blockList, typeOfService } = options;
    const transport = given || new Socket({ noDelay, keepAlive, keepAliveInitialDelay, blockList, typeOfService });
    const link = new Link(this, transport, options);
    if (!options.isServer && options.rejectUnauthorized) link.handshake.expected = options.servername || options.host || undefined;
    Object.assign(this, {
      _tlsOptions: options, _secureEstablished: false, encrypted: true, secureConnecting: true,
      authorized: false, authorizationError: null, alpnProtocol: null, servername: null,
    });
    Object.defineProperty(this, '_link', { value: link });
    const allowHalfOpen = given ? given.allowHalfOpen : options.allowHalfOpen;
    Reflect.apply(Socket, this, [{ handle: link, allowHalfOpen, highWaterMark, signal, onread, pauseOnCreate: options.pauseOnConnect }]);
    if (options.server) this.server = options.server;
    if (transport instanceof Socket) {
      this._parent = transport;
      if (transport.pending && !transport.destroyed) awaitConnection(this, transport);
    }
    link.attach();
    if (options.isServer) serve(this);
    return undefined;
  },
  Socket,
));

/** @type {(chunk: unknown, encoding: string | undefined) => Uint8Array} */
const bytesOf = (chunk, encoding) => (typeof chunk === 'string' ? Buffer.from(chunk, encoding) : /** @type {Uint8Array} */ (chunk));

define(TLSSocket.prototype, {
  _start() { this._link.handshake.start(); },
  connect(...args) {
    const [options, callback] = normalizeArgs(args);
    const { handshake, _parentWrap: transport } = this._link;
    if (this._tlsOptions.rejectUnauthorized) handshake.expected ??= options.host || 'localhost';
    if (callback) this.once('connect', callback);
    transport.connect?.(options);
    this._host = transport._host ?? null;
    this._start();
    return this;
  },
  _write(chunk, encoding, done) { this._link.write(bytesOf(chunk, encoding), done); },
  _writev(writes, done) { this._link.write(Buffer.concat(writes.map(({ chunk, encoding }) => bytesOf(chunk, encoding))), done); },
  _final(done) { this._link.shutdown(done); },
  pipe: Duplex.prototype.pipe, // net.Socket's would look for a short cut between handles
  setTypeOfService(value) {
    this._parent?.setTypeOfService(value);
    return this;
  },
  getTypeOfService() { return this._parent?.getTypeOfService() ?? 0; },
  get ssl() { return this._link.closed ? null : this._link; },

  setServername(name) {
    checkString(name, 'name');
    if (this._tlsOptions.isServer) throw codedError(Error, 'ERR_TLS_SNI_FROM_SERVER', 'Cannot issue SNI from a TLS server-side socket');
    this._tlsOptions.servername = name;
  },
  getPeerCertificate(detailed) {
    const { closed, session } = this._link;
    return closed ? null : describe(session ? binding.chain(session) : [], Boolean(detailed));
  },
  getCertificate() {
    const { closed, session } = this._link;
    const own = session && binding.ownCertificate(session);
    return closed ? null : describe(own ? [own] : [], false);
  },
  getProtocol() {
    const { closed, handshake: { agreed } } = this._link;
    return closed ? null : agreed ? versions[agreed[0] - firstVersion] : 'unknown';
  },
  getCipher() {
    const { closed, handshake: { agreed } } = this._link;
    const suite = suites.find(({ id }) => id === agreed?.[1]);
    return closed ? null : suite && { name: suite.name, standardName: suite.standardName, version: suite.version };
  },
  getEphemeralKeyInfo() {
    const { closed, handshake: { agreed } } = this._link;
    if (closed || this._tlsOptions.isServer) return null;
    const curve = curves.find(({ id }) => id === agreed?.[2]);
    return curve?.size ? { type: 'ECDH', name: curve.names[0], size: curve.size } : {};
  },
  exportKeyingMaterial(length, label, context) {
    checkInteger(length, 'length', 1, 2 ** 32 - 1);
    checkString(label, 'label');
    if (context !== undefined && !(context instanceof Uint8Array)) throw invalidType('context', ['Buffer', 'TypedArray', 'DataView'], context);
    if (!this._secureEstablished) throw codedError(Error, 'ERR_TLS_INVALID_STATE', 'TLS socket connection must be securely established');
    return Buffer.from(binding.exportKey(this._link.live, length, label, context));
  },

  // Sessions are never resumed, and keys never renegotiated.
  getSession() { return undefined; },
  getTLSTicket() { return undefined; },
  setSession() {},
  isSessionReused() { return false; },
  disableRenegotiation() {},
});
lack(TLSSocket.prototype, 'tls.TLSSocket', [
  'enableTrace', 'getFinished', 'getPeerFinished', 'getPeerX509Certificate', 'getSharedSigalgs', 'getX509Certificate', 'renegotiate', 'setKeyCert', 'setMaxSendFragment',
]);

/** @param {unknown[]} args */
function connect(...args) {
  const [place, callback] = normalizeArgs(args);
  /** @type {Options} */
  const options = Object.assign({}, place, args.slice(1, 3).find((each) => typeof each === 'object' && each !== null));
  const { socket: given, servername, minDHSize = 1024 } = options;
  if ('checkServerIdentity' in options) checkFunction(options.checkServerIdentity, 'options.checkServerIdentity');
  checkNumber(minDHSize, 'options.minDHSize', 1); // which always holds, since Go has no suite with finite-field DH
  if (servername && isIP(servername)) throw invalidValue('options.servername', servername, 'must not be an IP address');
  const rejectUnauthorized = 'rejectUnauthorized' in options ? options.rejectUnauthorized !== false : rejectsByDefault();

  const socket = new TLSSocket(given, { ...options, isServer: false, rejectUnauthorized });
  socket._link.handshake.expected = servername || options.host || given?._host || 'localhost';
  socket.once('secure', () => socket.emit('secureConnect'));
  if (callback) socket.once('secureConnect', callback);
  if (socket.destroyed) return socket;
  if (given) {
    socket._start();
    return socket;
  }
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(options);
}

module.exports = { TLSSocket, connect };
