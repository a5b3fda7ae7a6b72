// The handshake, and the judgement of the peer that follows it. No data passes either way before that.
const binding = require('./binding');
const { Buffer } = require('../buffer/buffer.js');
const { checkFunction, checkString } = require('../errors/checks.js');
const { codedError, notImplemented } = require('../errors/index.js');
const { nextTick } = require('../stream/support.js');
const { SecureContext, encodeProtocols, nativeOf } = require('./context.js');

/** @typedef {import('./binding').Context} Context */

const nothing = new Uint8Array(0);

/** @param {unknown} error from the binding */
function describeFailure(error) {
  const reason = /^SSL routines::(.*?) \(/.exec(Object(error).message)?.[1];
  return reason ? Object.assign(Object(error), { library: 'SSL routines', reason }) : error;
}

const callbackConflict = () =>
  codedError(TypeError, 'ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS', 'The ALPNCallback and ALPNProtocols TLS options are mutually exclusive');

class Handshake {
  /**
   * @param {import('./link.js').Link} link
   * @param {import('./types.js').Options} options
   */
  constructor(link, options) {
    const { secureContext, ALPNCallback, ALPNProtocols, SNICallback, servername, pskCallback } = options;
    if (ALPNCallback && ALPNProtocols) throw callbackConflict();
    if (ALPNCallback) checkFunction(ALPNCallback, 'options.ALPNCallback');
    if (SNICallback) checkFunction(SNICallback, 'options.SNICallback');
    if (servername) checkString(servername, 'options.servername');
    if (pskCallback) throw notImplemented('The TLS option pskCallback');
    const context = nativeOf(secureContext || new SecureContext(options));
    if (!context) throw codedError(TypeError, 'ERR_TLS_INVALID_CONTEXT', 'context must be a SecureContext');
    this.link = link;
    this.options = options;
    this.context = context;
    this.protocols = encodeProtocols(ALPNProtocols) ?? nothing;
    this.started = false;
    this.waiting = false; // for SNICallback
    /** @type {string | undefined} the name that a server must prove */
    this.expected = undefined;
    /** @type {[version: number, suite: number, curve: number] | null} */
    this.agreed = null;
    /** @type {unknown} why the peer's chain is not trusted */
    this.problem = null;
  }

  start() {
    if (this.started) return;
    this.started = true;
    const transport = this.link._parentWrap;
    if (transport.connecting || transport.pending) transport.once('connect', () => this.begin());
    else nextTick(() => this.begin());
  }

  begin() {
    const { link, options: { isServer = false, servername, requestCert, rejectUnauthorized } } = this;
    if (link.closed) return;
    const clientAuth = !requestCert ? 0 : rejectUnauthorized ? 2 : 1;
    try {
      link.session = binding.open(this.context, isServer, servername || '', this.protocols, clientAuth);
    } catch (error) {
      link.owner.destroy(error);
      return;
    }
    if (!isServer) link.inbox.unshift(nothing);
    link.proceed();
  }

  /** @param {Uint8Array | null} chunk */
  take(chunk) {
    const { link } = this;
    if (chunk === null) return this.cutShort();
    let stage;
    try {
      stage = binding.advance(link.live, chunk);
    } catch (error) {
      link.send(binding.output(link.live));
      return link.owner.destroy(describeFailure(error));
    }
    for (const line of binding.secrets(link.live)) {
      if (link.owner.listenerCount('keylog') > 0) link.owner.emit('keylog', Buffer.from(line));
    }
    if (link.closed) return undefined;
    if (stage === 0) return link.send(binding.output(link.live));
    return stage === 1 ? this.greet() : this.finish();
  }

  cutShort() {
    const { isServer, path, host, port, localAddress } = this.options;
    const error = new Error(isServer ? 'socket hang up' : 'Client network socket disconnected before secure TLS connection was established');
    if (this.link.closed) return;
    this.link.owner._hadError = true;
    this.link.owner.destroy(Object.assign(error, { code: 'ECONNRESET' }, !isServer && { path, host, port, localAddress }));
  }

  /** Finds the context for the name that the client asks for. */
  greet() {
    const { link, link: { owner }, options: { SNICallback } } = this;
    const [name, ...offered] = binding.hello(link.live);
    owner.servername = name || false;
    if (!name || !SNICallback) return this.answer(this.context, offered);
    let called = false;
    this.waiting = true;
    return SNICallback.call(owner, name, (error, chosen) => {
      const context = chosen ? nativeOf(chosen) : this.context;
      if (called) error = codedError(Error, 'ERR_MULTIPLE_CALLBACK', 'Callback called multiple times');
      called = true;
      if (error || !context) owner.destroy(error || new Error('Invalid SNI context'));
      else if (!link.closed) this.answer(context, offered);
    });
  }

  /**
   * @param {Context} context
   * @param {string[]} offered
   */
  answer(context, offered) {
    const { link, link: { owner }, options: { ALPNCallback } } = this;
    let { protocols } = this;
    const asks = ALPNCallback !== undefined && ALPNCallback !== null && offered.length > 0;
    this.waiting = true; // for good, should the callback throw
    if (asks) {
      const choice = ALPNCallback.call(owner, { servername: owner.servername || false, protocols: [...offered] });
      if (choice !== undefined && !offered.includes(choice)) {
        owner.destroy(codedError(TypeError, 'ERR_TLS_ALPN_CALLBACK_INVALID_RESULT', `The ALPN callback chose ${choice}, which is not among the protocols offered (${offered.join(', ')})`));
      }
      if (link.closed) return;
      protocols = encodeProtocols(choice && [choice]) ?? nothing;
    }
    try {
      binding.answer(link.live, context, protocols, asks && protocols.length === 0);
    } catch (error) {
      owner.destroy(error);
      return;
    }
    this.waiting = false;
    link.inbox.unshift(nothing);
    link.proceed();
  }

  /** Returns why the peer is not authorized, if it is not. */
  judge() {
    const { link, expected, options: { checkServerIdentity = Object(require('./index.js')).checkServerIdentity } } = this;
    const problem = binding.verify(link.live);
    if (problem) this.problem = Object.assign(new Error(problem[1]), { code: problem[0] });
    return this.problem ?? (expected === undefined ? undefined : checkServerIdentity(expected, link.owner.getPeerCertificate(true)));
  }

  /** Returns whether the connection goes on. */
  admit() {
    const { link: { owner }, options: { isServer, requestCert, rejectUnauthorized } } = this;
    if (isServer && !requestCert) return true;
    let error;
    try {
      error = this.judge();
    } catch (thrown) {
      owner.destroy();
      throw thrown;
    }
    // Without a name, a good chain says nothing of whose server this is.
    owner.authorized = !error && (Boolean(isServer) || this.expected !== undefined);
    if (error) owner.authorizationError = error.code || error.message;
    if (error && rejectUnauthorized) owner.destroy(isServer ? undefined : error);
    return !owner.destroyed;
  }

  finish() {
    const { link, link: { owner }, options: { isServer, servername, requestOCSP } } = this;
    const [version, suite, curve, protocol, ocsp] = binding.facts(link.live);
    this.agreed = [version, suite, curve];
    owner.alpnProtocol = protocol || false;
    if (!isServer) owner.servername = servername || false;
    if (!isServer && requestOCSP) owner.emit('OCSPResponse', ocsp ? Buffer.from(ocsp) : null);
    // In TLS 1.3 the client's certificate is still in the output, and a server that is refused never sees it.
    if (link.closed || !this.admit()) return;
    link.trusted = owner._secureEstablished = true;
    owner.secureConnecting = false;
    link.inbox.unshift(nothing); // data may have come with the last message
    link.send(binding.output(link.live));
    try {
      if (!link.closed) owner.emit('secure');
    } finally {
      if (!link.closed) link.release();
    }
  }
}

module.exports = { Handshake, describeFailure, callbackConflict };
