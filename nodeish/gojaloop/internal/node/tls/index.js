// The module tls, which loads and does nothing more.
module.exports = require('../absent/index.js').lackNetwork({}, 'tls', 'SecureContext Server TLSSocket checkServerIdentity connect createSecureContext createServer getCACertificates getCiphers setDefaultCACertificates');
