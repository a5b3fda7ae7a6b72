// Calls a script's (req, res) handler for a request that a nodehttp server has received.
// Packages rely on the real classes, which need a socket: theirs reads the request's body,
// and takes the response's bytes back to Go.
const { notImplemented } = require('../errors/index.js');
const { connectionReset } = require('../http/errors.js');
const { IncomingMessage, endMessage, makeMessage } = require('../http/incoming.js');
const { ServerResponse, closeResponse } = require('../http/response.js');

/** @typedef {import('../http/types.js').Socket} Socket */
/** @typedef {import('../http/types.js').IncomingMessage} Request */
/** @typedef {import('../http/types.js').ServerResponse} Response */

/**
 * @typedef {object} Exchange
 * @property {() => { method: string, url: string, versionMinor: 0 | 1, upgrade: false, rawHeaders: string[] }} head
 * @property {() => string[]} trailers
 * @property {(remote: boolean) => [address: string, family: string, port: number] | undefined} address
 * @property {() => boolean} isEncrypted
 */

/** @type {(handler: (req: Request, res: Response) => unknown, socket: Socket, go: Exchange) => void} */
function serve(handler, socket, go) {
  const head = go.head();
  const req = makeMessage(IncomingMessage, dress(socket, go), head, head.rawHeaders, { maxHeadersCount: 0 });
  req.method = head.method;
  req.url = head.url;
  const res = new ServerResponse(req);
  // nodehttp adds the date, and frames the body as the client needs.
  Object.assign(res, { sendDate: false, useChunkedEncodingByDefault: true, shouldKeepAlive: true });
  res.assignSocket(socket);
  socket.on('data', (/** @type {Uint8Array} */ chunk) => req._dumped || req.push(chunk) || socket.pause());
  socket.on('end', () => endMessage(req, go.trailers()));
  socket.on('drain', () => res._drained());
  socket.on('error', () => {}); // a client may leave at any time
  socket.on('close', () => res.writableFinished && req.complete || req.destroy(connectionReset('aborted')));
  res.on('finish', () => {
    if (!req._consuming) req._dump();
    socket.end();
    require('../process/index.js').nextTick(closeResponse, res);
  });
  handler(req, res);
}

/**
 * Gives the stream the members of a net.Socket that handlers use.
 * @type {(socket: Socket, go: Exchange) => Socket}
 */
function dress(socket, go) {
  const [remoteAddress, remoteFamily, remotePort] = go.address(true) ?? [];
  const [localAddress, localFamily, localPort] = go.address(false) ?? [];
  return Object.assign(socket, {
    remoteAddress, remoteFamily, remotePort, localAddress, localFamily, localPort,
    encrypted: go.isEncrypted() || undefined,
    address: () => ({ address: localAddress, family: localFamily, port: localPort }),
    setTimeout: hostsSetting('setTimeout', (milliseconds) => milliseconds === 0),
    setNoDelay: hostsSetting('setNoDelay', (on) => on !== false),
    setKeepAlive: hostsSetting('setKeepAlive', (on) => !on),
  });
}

/**
 * The connection is the host's, so a script can ask only for what is so anyway.
 * @type {(name: string, isUsual: (value: unknown) => boolean) => (this: Socket, value?: unknown) => Socket}
 */
const hostsSetting = (name, isUsual) => function (value) {
  if (!isUsual(value)) throw notImplemented(`socket.${name} in a server of the host's`);
  return this;
};

module.exports = { serve };
