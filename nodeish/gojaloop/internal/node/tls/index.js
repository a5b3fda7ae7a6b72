// The module tls. Its classes load at first use.
const { lazily } = require('../bootstrap/lazily.js');
const { getCACertificates, setDefaultCACertificates, settings } = require('./settings.js');

/** @typedef {import('./types.js').Options} Options */

const contexts = () => require('./context.js');

/**
 * @param {Options | Function} [options]
 * @param {Function} [listener]
 */
function createServer(options, listener) {
  return new (require('./server.js').Server)(options, listener);
}

/** @param {Options} [options] */
function createSecureContext(options) {
  return new (contexts().SecureContext)(options);
}

const tls = Object.assign(settings, {
  createSecureContext,
  createServer,
  getCACertificates,
  setDefaultCACertificates,
  getCiphers: () => require('./suites.js').suites.map(({ name }) => name.toLowerCase()).sort(),
  /** @type {(protocols: unknown, out: Options) => void} */
  convertALPNProtocols(protocols, out) {
    const encoded = contexts().encodeProtocols(protocols);
    if (encoded) out.ALPNProtocols = encoded;
  },
});
// Not enumerable, since it throws where the system's roots cannot be listed.
Object.defineProperty(tls, 'rootCertificates', { get: () => getCACertificates('bundled') });

module.exports = lazily(tls, {
  SecureContext: () => contexts().SecureContext,
  Server: () => require('./server.js').Server,
  TLSSocket: () => require('./socket.js').TLSSocket,
  checkServerIdentity: () => require('./certificate.js').checkServerIdentity,
  connect: () => require('./socket.js').connect,
});
