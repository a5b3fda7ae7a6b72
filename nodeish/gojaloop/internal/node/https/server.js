// https.Server: the server of http on that of tls.
const { checkObject } = require('../errors/checks.js');
const { connectionListener, initServer, serverMethods } = require('../http/server.js');
const { define, derive } = require('../stream/support.js');
const tls = require('../tls/server.js');

/** @typedef {import('../http/types.js').Server} Instance */
/** @typedef {import('../http/types.js').ServerOptions & import('../tls/types.js').Options} Options */

/** @type {(this: Instance, error: unknown, socket: import('../tls/types.js').TLSSocket) => void} */
function onHandshakeError(error, socket) { this.emit('clientError', error, socket); }

const Server = /** @type {new (options?: Options | Function | null, listener?: Function) => Instance} */ (derive(
  /** @type {(this: Instance, given?: Options | Function | null, listener?: Function) => unknown} */
  function Server(given, listener) {
    if (!(this instanceof Server)) return Reflect.construct(Server, [given, listener]);
    if (typeof given === 'function') [given, listener] = [null, given];
    checkObject(given ?? {}, 'options');
    /** @type {Options} */
    const options = { noDelay: true, ...given };
    if (!options.ALPNProtocols && !options.ALPNCallback) options.ALPNProtocols = ['http/1.1'];
    initServer(this, options);
    Reflect.apply(tls.Server, this, [options, connectionListener]);
    if (listener) this.on('request', listener);
    this.on('tlsClientError', onHandshakeError);
    return undefined;
  },
  tls.Server,
));

define(Server.prototype, serverMethods(tls.Server.prototype));

module.exports = { Server };
