// net.Socket.
const binding = require('./binding');
const { checkFunction, checkInteger, checkNumber } = require('../errors/checks.js');
const { Duplex } = require('../stream/duplex.js');
const { define, derive, nextTick } = require('../stream/support.js');
const { writableMembers } = require('../stream/writable.js');
const timers = require('../timers/binding');
const { wrap } = require('./handle.js');
const { checkBlockList, errors, netError, normalizeArgs, systemError } = require('./support.js');
const { addPiece, attach, send, startReading, unsent } = require('./transfer.js');

/** @typedef {import('./types.js').Socket} Instance */
/** @typedef {import('./types.js').Options} Options */
/** @typedef {import('../stream/types.js').Callback} Callback */

const duplex = Duplex.prototype;
const longestTimeout = 2 ** 31 - 1;

/** @param {unknown} fd */
function openDescriptor(fd) {
  checkInteger(fd, 'fd', 0, 2 ** 31 - 1);
  const opened = binding.openFD(fd);
  if (!Array.isArray(opened)) return wrap(opened);
  throw opened[1] === 'EINVAL' || opened[1] === 'EBADF' ? netError('ERR_INVALID_FD_TYPE', 'UNKNOWN') : systemError(opened, 'open');
}

/**
 * @param {Instance} socket
 * @param {Options} options
 */
function takeOptions(socket, options) {
  const { keepAliveInitialDelay: delay, onread, blockList, typeOfService } = options;
  if (delay !== undefined) checkNumber(delay, 'options.keepAliveInitialDelay');
  if (options.noDelay) socket._noDelay = true;
  if (options.keepAlive) socket._keepAlive = true;
  if (delay && delay > 0) socket._keepAliveDelay = Math.trunc(delay / 1000);
  if (typeOfService !== undefined) {
    checkInteger(typeOfService, 'options.typeOfService', 0, 255);
    socket._typeOfService = typeOfService;
  }
  if (blockList) {
    checkBlockList(blockList, 'options.blockList');
    socket.blockList = blockList;
  }
  if (typeof onread?.callback === 'function') {
    const next = typeof onread.buffer === 'function' ? onread.buffer() : onread.buffer;
    if (next instanceof Uint8Array) socket._onread = { buffer: onread.buffer, callback: onread.callback, next, rest: null, paused: false };
  }
}

/** @type {(this: Instance, chunk: unknown, encoding?: string | Callback | null, callback?: Callback) => boolean} */
function writeAfterPeerEnded(chunk, encoding, callback) {
  if (!this.writableEnded) return duplex.write.call(this, chunk, encoding, callback);
  const error = Object.assign(new Error('This socket has been ended by the other party'), { code: 'EPIPE' });
  const done = typeof encoding === 'function' ? encoding : callback;
  if (typeof done === 'function') nextTick(done, error);
  this.destroy(error);
  return false;
}

/** @this {Instance} */
function onEnd() {
  if (!this.allowHalfOpen) this.write = writeAfterPeerEnded;
}

const Socket = /** @type {typeof import('./types.js').Socket} */ (derive(
  /** @type {(this: Instance, given?: Options | number) => unknown} */
  function Socket(given) {
    if (!(this instanceof Socket)) return Reflect.construct(Socket, [given]);
    const options = typeof given === 'number' ? { fd: given } : given ?? {};
    if (options.objectMode || options.readableObjectMode || options.writableObjectMode) {
      const name = /** @type {const} */ (['objectMode', 'readableObjectMode', 'writableObjectMode']).find((each) => options[each]);
      throw errors().invalidValue(`options.${name}`, name && options[name], 'is not supported');
    }
    takeOptions(this, options);
    /** @type {Instance['_handle']} */
    this._handle = null;
    Reflect.apply(Duplex, this, [{ ...options, allowHalfOpen: Boolean(options.allowHalfOpen), emitClose: false, autoDestroy: true, decodeStrings: false }]);
    this.on('end', onEnd);
    const handle = options.handle ?? (options.fd === undefined ? undefined : openDescriptor(options.fd));
    if (!handle) return undefined;
    if (this.destroyed) return handle.close();
    attach(this, handle);
    if (options.readable === false) return undefined;
    if (options.pauseOnCreate) this._readableState.flowing = false;
    else if (!options.manualStart) this.read(0);
    return undefined;
  },
  Duplex,
));

/** @param {Instance} socket */
function stopTimer(socket) {
  if (socket._idleTimer === null) return;
  timers.clearTimer(socket._idleTimer);
  socket._idleTimer = null;
  if (socket._handle?.native) binding.watch(socket._handle.native, null);
}

/**
 * @param {Instance} socket
 * @param {boolean} hadError
 */
function closeHandle(socket, hadError) {
  const handle = /** @type {import('./handle.js').Handle} */ (socket._handle);
  const closed = () => { socket.emit('close', hadError); };
  socket._finalCounts = [handle.bytesRead, handle.bytesWritten];
  socket._handle = socket._sockname = null;
  if (!socket.resetAndClosing) return handle.close(closed);
  socket.resetAndClosing = false;
  const failure = handle.reset(closed);
  return failure && systemError(failure, 'reset');
}

// What most sockets never change stays on the prototype, where it costs them no memory.
Object.assign(Socket.prototype, {
  _host: null, _parent: null, _server: null, _hadError: false, _peername: null, _sockname: null, _pendingData: null,
  _idleTimer: null, _queued: 0, _referenced: true, _noDelay: false, _keepAlive: false, _keepAliveDelay: 0, _onread: null,
  _finalCounts: null, _stopConnecting: null, _relay: null, _feeds: null, server: null, connecting: false,
});

define(Socket.prototype, {
  connect(...args) {
    const [options, callback] = normalizeArgs(args);
    if (this.write === writeAfterPeerEnded) Reflect.deleteProperty(this, 'write');
    require('./connect.js').connect(this, options, callback);
    return this;
  },

  _read() {
    if (this._handle?.reading !== true) startReading(this);
  },
  _write(chunk, encoding, done) { send(this, addPiece([], chunk, encoding), done); },
  _writev(writes, done) {
    /** @type {unknown[]} */
    const pieces = [];
    for (let i = 0; i < writes.length; i++) addPiece(pieces, writes[i].chunk, writes[i].encoding);
    send(this, pieces, done);
  },
  _final(done) {
    // A peer that has gone, or a pipe that cannot be half closed, is no reason not to finish.
    if (this.connecting) this.once('connect', () => this._final?.(done));
    else if (!this._handle || binding.shutdown(this._handle.native, () => done())) done();
  },
  _destroy(error, done) {
    this.connecting = false;
    this._stopConnecting?.();
    this._relay?.stop();
    stopTimer(this);
    if (this._handle) {
      const refusal = closeHandle(this, Boolean(error));
      done(error ?? refusal);
    } else {
      done(error);
      nextTick(() => { this.emit('close', Boolean(error)); });
    }
    const server = this._server;
    if (!server) return;
    this._server = null;
    server._connections--;
    server._emitCloseIfDrained?.();
  },
  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', this.destroy);
  },
  resetAndDestroy() {
    if (!this._handle) return this.destroy(netError('ERR_SOCKET_CLOSED'));
    if (!this._handle.isTCP) throw netError('ERR_INVALID_HANDLE_TYPE');
    if (this.connecting) return this.once('connect', () => this.resetAndDestroy());
    this.resetAndClosing = true;
    return this.destroy();
  },

  pause() {
    this._relay?.suspend();
    if (this._onread !== null) {
      this._onread.paused = true;
      this._handle?.readStop();
    }
    duplex.pause.call(this);
    return this;
  },
  resume() {
    if (this._onread !== null) {
      this._onread.paused = false;
      startReading(this);
    }
    duplex.resume.call(this);
    return this;
  },
  pipe(target, options) {
    duplex.pipe.call(this, target, options);
    if (target instanceof Socket) (this._relay ??= new (require('./relay.js').Relay)(this, Socket.prototype)).aim(target);
    return target;
  },

  setTimeout(delay, callback) {
    if (this.destroyed) return this;
    if (typeof delay !== 'number') checkNumber(delay, 'msecs');
    if (!(delay >= 0 && delay < Infinity)) throw errors().outOfRange('msecs', 'a non-negative finite number', delay);
    if (callback !== undefined) checkFunction(callback, 'callback');
    if (delay > longestTimeout) {
      require('../process/index.js').emitWarning(
        `${delay} does not fit into a 32-bit signed integer.\nTimer duration was truncated to ${longestTimeout}.`, 'TimeoutOverflowWarning');
    }
    if (this._idleTimer !== null && delay === this.timeout) {
      timers.refreshTimer(this._idleTimer);
    } else {
      stopTimer(this);
      if (delay > 0) {
        this._idleTimer = timers.setTimer(() => this._onTimeout(), Math.min(Math.max(delay, 1), longestTimeout), false);
        timers.unrefTimer(this._idleTimer);
        if (this._handle?.native) binding.watch(this._handle.native, this._idleTimer);
      }
    }
    this.timeout = delay;
    if (callback === undefined) return this;
    return delay === 0 ? this.removeListener('timeout', callback) : this.once('timeout', callback);
  },
  _unrefTimer() {
    if (this._idleTimer !== null) timers.refreshTimer(this._idleTimer);
    this._parent?._unrefTimer?.();
  },
  _onTimeout() {
    // A long write that is getting on is not idleness.
    const queued = this._handle?.writeQueueSize ?? 0;
    if (queued > 0 && queued !== this._queued) {
      this._queued = queued;
      this._unrefTimer();
    } else {
      this.emit('timeout');
    }
  },

  setNoDelay(enable = true) {
    if (Boolean(enable) === this._noDelay) return this;
    this._noDelay = Boolean(enable);
    this._handle?.setNoDelay?.(this._noDelay);
    return this;
  },
  setKeepAlive(enable, delay = 0) {
    const seconds = Math.trunc(delay / 1000) || 0;
    if (Boolean(enable) === this._keepAlive && (!enable || seconds === this._keepAliveDelay)) return this;
    this._keepAlive = Boolean(enable);
    this._keepAliveDelay = seconds;
    this._handle?.setKeepAlive?.(this._keepAlive, seconds);
    return this;
  },
  setTypeOfService(value) {
    if (Number.isNaN(value)) throw errors().invalidType('tos', 'number', value);
    checkInteger(value, 'tos', 0, 255);
    const failure = !this.pending && this._handle?.isTCP && binding.setService(this._handle.native, value);
    // Windows leaves the choice to its own policy.
    if (failure && require('../process/index.js').platform !== 'win32') throw systemError(failure, 'setTypeOfService');
    this._typeOfService = value;
    return this;
  },
  getTypeOfService() {
    const value = !this.pending && this._handle?.isTCP && binding.service(this._handle.native);
    return typeof value === 'number' ? value : this._typeOfService ?? 0;
  },
  ref() {
    this._referenced = true;
    this._handle?.ref();
    return this;
  },
  unref() {
    this._referenced = false;
    this._handle?.unref();
    return this;
  },

  _getpeername() {
    if (this._peername === null && !this.connecting) {
      const found = {};
      if (this._handle?.getpeername?.(found) === 0) this._peername = found;
    }
    return this._peername ?? {};
  },
  _getsockname() {
    const found = this._sockname ?? {};
    if (this._sockname === null && this._handle?.getsockname?.(found) === 0 && !this.connecting) this._sockname = found;
    return found;
  },
  address() { return this._getsockname(); },
  get remoteAddress() { return this._getpeername().address; },
  get remoteFamily() { return this._getpeername().family; },
  get remotePort() { return this._getpeername().port; },
  get localAddress() { return this._getsockname().address; },
  get localFamily() { return this._getsockname().family; },
  get localPort() { return this._getsockname().port; },

  get _connecting() { return this.connecting; },
  get pending() { return !this._handle || this.connecting; },
  get readyState() {
    if (this.connecting) return 'opening';
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  },
  get bufferSize() { return this._handle ? this.writableLength : undefined; },
  get bytesRead() { return this._handle?.bytesRead ?? this._finalCounts?.[0] ?? 0; },
  get _bytesDispatched() { return this._handle?.bytesWritten ?? this._finalCounts?.[1] ?? 0; },
  get bytesWritten() { return this._writableState ? this._bytesDispatched + unsent(this) : undefined; },
});

/** The methods that direct.js passes by, as they are before a script can patch them. */
const plainMethods = { write: writableMembers.write, _write: Socket.prototype._write, _writev: Socket.prototype._writev };

module.exports = { Socket, plainMethods };
