// net.Server.
const { channel, tracingChannel } = require('../diagnostics_channel/index.js');
const { checkNumber, checkSignal, toPort } = require('../errors/checks.js');
const { EventEmitter } = require('../events/emitter.js');
const { getDefaultHighWaterMark } = require('../stream/state.js');
const { define, derive, nextTick } = require('../stream/support.js');
const { Handle, bound } = require('./handle.js');
const { Socket } = require('./socket.js');
const { checkBlockList, errors, isIP, isPath, netError, normalizeArgs, systemError, systemLookup } = require('./support.js');

/** @typedef {import('./types.js').Server} Instance */
/** @typedef {import('./types.js').Options} Options */
/** @typedef {import('./types.js').Place} Place */

const shortages = new Map([['EMFILE', 'too many open files'], ['ENFILE', 'too many open files in the system'], ['ENOBUFS', 'no buffer space'], ['ENOMEM', 'no memory']]);
const usualBacklog = 511;
const serverSockets = channel('net.server.socket');
const listens = tracingChannel('net.server.listen');

const Server = /** @type {typeof import('./types.js').Server} */ (derive(
  /** @type {(this: Instance, given?: Options | Function | null, listener?: Function) => unknown} */
  function Server(given, listener) {
    if (!(this instanceof Server)) return Reflect.construct(Server, [given, listener]);
    Reflect.apply(EventEmitter, this, []);
    if (typeof given === 'function') [given, listener] = [null, given];
    const options = given ?? {};
    if (typeof options !== 'object') throw errors().invalidType('options', 'Object', options);
    const { keepAliveInitialDelay = 0, highWaterMark = -1, blockList } = options;
    checkNumber(keepAliveInitialDelay, 'options.keepAliveInitialDelay');
    checkNumber(highWaterMark, 'options.highWaterMark');
    if (blockList) checkBlockList(blockList, 'options.blockList');
    Object.assign(this, {
      _handle: null,
      _connections: 0,
      _listeningId: 0,
      _unref: false,
      allowHalfOpen: Boolean(options.allowHalfOpen),
      pauseOnConnect: Boolean(options.pauseOnConnect),
      noDelay: Boolean(options.noDelay),
      keepAlive: Boolean(options.keepAlive),
      keepAliveInitialDelay: Math.trunc(Math.max(keepAliveInitialDelay, 0) / 1000),
      highWaterMark: highWaterMark < 0 ? getDefaultHighWaterMark() : highWaterMark,
    }, blockList && { blockList });
    if (typeof listener === 'function') this.on('connection', listener);
    return undefined;
  },
  EventEmitter,
));

/**
 * Returns whether a connection is turned away, and tells the listeners if that is for lack of room.
 * @param {Instance} server
 * @param {Handle} handle
 */
function refuses(server, handle) {
  const full = server._connections >= (server.maxConnections ?? Infinity);
  if (!full && !server.blockList) return false;
  /** @type {Partial<import('./types.js').Address>[]} */
  const [local, remote] = [{}, {}];
  handle.getsockname(local);
  handle.getpeername(remote);
  if (!full) return remote.address !== undefined && server.blockList?.check(remote.address, remote.family);
  server.emit('drop', ...handle.isTCP ? [{
    localAddress: local.address, localPort: local.port, localFamily: local.family,
    remoteAddress: remote.address, remotePort: remote.port, remoteFamily: remote.family,
  }] : []);
  return true;
}

/**
 * @param {Instance} server
 * @param {Handle} handle
 */
function accept(server, handle) {
  if (refuses(server, handle)) {
    handle.close();
    return;
  }
  const socket = new Socket({ handle, allowHalfOpen: server.allowHalfOpen, pauseOnCreate: server.pauseOnConnect, highWaterMark: server.highWaterMark });
  if (server.noDelay) socket.setNoDelay(true);
  if (server.keepAlive) socket.setKeepAlive(true, server.keepAliveInitialDelay * 1000);
  server._connections++;
  socket.server = socket._server = server;
  server.emit('connection', socket);
  if (serverSockets.hasSubscribers) serverSockets.publish({ socket });
}

/**
 * @param {Instance} server
 * @param {unknown} error
 */
function failToListen(server, error) {
  if (listens.error.hasSubscribers) listens.error.publish({ server, error });
  nextTick(() => { server.emit('error', error); });
}

/**
 * @param {Instance} server
 * @param {Place} place
 * @param {Handle} [given] one that is bound already
 */
function listenHere(server, place, given) {
  let handle = given;
  try {
    handle ??= bound(place);
    handle.onconnection = (failure, connection) => {
      if (connection) accept(server, connection);
      else if (failure) failToAccept(server, systemError(failure, 'accept'));
    };
    const failure = handle.listen(place.backlog || usualBacklog);
    if (failure) throw systemError(failure, 'listen', place.address ?? undefined, place.port);
  } catch (error) {
    handle?.close();
    failToListen(server, error);
    return;
  }
  server._handle = handle;
  server._connectionKey = `${place.addressType ?? 6}:${place.address ?? '::'}:${place.port}`;
  if (server._unref) handle.unref();
  if (listens.asyncEnd.hasSubscribers) listens.asyncEnd.publish({ server });
  nextTick(() => { if (server._handle === handle) server.emit('listening'); });
}

/**
 * Any stranger can cause a shortage, which passes once connections close. So it needs no listener.
 * @param {Instance} server
 * @param {Error} error
 */
function failToAccept(server, error) {
  const reason = shortages.get(Object(error).code);
  if (reason === undefined || server.listenerCount('error') > 0) server.emit('error', error);
  else require('../process/index.js').emitWarning(`${error.message}: ${reason}`);
}

/**
 * In a cluster's worker, the primary provides the handle.
 * @param {Instance} server
 * @param {Place} place
 * @param {boolean} exclusive
 */
function listenAt(server, place, exclusive) {
  const { share } = require('../cluster/role.js');
  if (exclusive || !share) {
    listenHere(server, place);
    return;
  }
  const id = server._listeningId;
  share(server, place, (/** @type {unknown} */ error, /** @type {Handle | undefined} */ handle) => {
    if (id !== server._listeningId) handle?.close();
    else if (error) failToListen(server, error);
    else listenHere(server, place, handle);
  });
}

/**
 * @param {Instance} server
 * @param {string} host
 * @param {Place} place
 * @param {boolean} exclusive
 */
function listenAtHost(server, host, place, exclusive) {
  const id = server._listeningId;
  /** @type {Parameters<import('./types.js').Lookup>[2]} */
  const resolved = (error, found) => {
    if (id !== server._listeningId) return;
    if (error || !Array.isArray(found)) {
      failToListen(server, error);
      return;
    }
    // A link-local address cannot be bound without its zone.
    const { address, family } = found.find((each) => !/^fe[89ab].:/i.test(each.address)) ?? found[0];
    listenAt(server, { ...place, address, addressType: family }, exclusive);
  };
  const family = isIP(host);
  if (family === 0) systemLookup(host, { all: true }, resolved);
  else nextTick(resolved, null, [{ address: host, family }]);
}

/**
 * @param {Instance} server
 * @param {import('../stream/types.js').Signal} signal
 */
function closeOnAbort(server, signal) {
  checkSignal(signal, 'options.signal');
  const close = () => { server.close(); };
  if (signal.aborted) nextTick(close);
  else server.once('close', require('../events/sources.js').addAbortListener(signal, close)[Symbol.dispose]);
}

/** @param {unknown} value */
const toBacklog = (value) => (typeof value !== 'function' && Number(value) > 0 ? Math.min(Number(value), 2 ** 31 - 1) : 0);

define(Server.prototype, {
  listen(...args) {
    const [options, callback] = normalizeArgs(args);
    if (this._handle) throw netError('ERR_SERVER_ALREADY_LISTEN');
    if (listens.asyncStart.hasSubscribers) listens.asyncStart.publish({ server: this, options });
    if (callback !== null) this.once('listening', callback);
    if (options.signal !== undefined) closeOnAbort(this, options.signal);
    this._listeningId++;
    const { fd, host, path, ipv6Only, reusePort, readableAll, writableAll } = options;
    const backlog = toBacklog(options.backlog) || toBacklog(args[1]) || toBacklog(args[2]);
    const exclusive = Boolean(options.exclusive || reusePort);
    const handle = options._handle ?? options.handle ?? options;
    const anyPort = args.length === 0 || typeof args[0] === 'function' || ('port' in options && (options.port ?? null) === null);
    const port = anyPort ? 0 : options.port;
    if (handle instanceof Handle) {
      listenHere(this, { address: null, backlog }, handle);
    } else if (typeof fd === 'number' && fd >= 0) {
      listenAt(this, { address: null, fd, backlog }, exclusive);
    } else if (typeof port === 'number' || typeof port === 'string') {
      const place = { address: null, port: toPort(port, 'options.port'), backlog, ipv6Only, reusePort };
      if (host) listenAtHost(this, host, place, exclusive);
      else listenAt(this, place, exclusive);
    } else if (path && isPath(path)) {
      this._pipeName = path;
      listenAt(this, { address: path, port: -1, addressType: -1, backlog, readableAll, writableAll }, exclusive);
    } else {
      throw errors().invalidValue('options', options, 'port' in options || 'path' in options ? 'is invalid' : 'must have the property "port" or "path"');
    }
    return this;
  },

  close(callback) {
    const handle = this._handle;
    this._listeningId++;
    if (typeof callback === 'function') this.once('close', handle ? callback : () => callback(netError('ERR_SERVER_NOT_RUNNING')));
    this._handle = null;
    handle?.close();
    this._emitCloseIfDrained();
    return this;
  },
  _emitCloseIfDrained() {
    if (!this._handle && this._connections === 0) nextTick(() => { this.emit('close'); });
  },
  async [Symbol.asyncDispose]() {
    if (this._handle) await new Promise((resolve, reject) => { this.close((error) => (error ? reject(error) : resolve(undefined))); });
  },

  get listening() { return Boolean(this._handle); },
  address() {
    const found = {};
    return this._handle?.getsockname?.(found) === 0 ? found : this._pipeName ?? null;
  },
  getConnections(callback) {
    nextTick(callback, null, this._connections);
    return this;
  },
  ref() {
    this._unref = false;
    this._handle?.ref();
    return this;
  },
  unref() {
    this._unref = true;
    this._handle?.unref();
    return this;
  },
});

/** @type {(this: Instance, error: unknown, event: unknown, socket: import('./types.js').Socket) => void} */
function onRejection(error, event, socket) {
  if (event === 'connection') socket.destroy(error);
  else this.emit('error', error);
}
Reflect.set(Server.prototype, Symbol.for('nodejs.rejection'), onRejection);

module.exports = { Server };
