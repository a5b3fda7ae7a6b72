// socket.connect: the look-up, and the attempts at each address.
const binding = require('./binding');
const { channel } = require('../diagnostics_channel/index.js');
const { checkBoolean, checkFunction, checkInteger, checkNumber, checkString, toPort } = require('../errors/checks.js');
const process = require('../process/index.js');
const { nextTick } = require('../stream/support.js');
const timers = require('../timers/binding');
const { wrap } = require('./handle.js');
const { defaults, errors, failureOf, isIP, netError, shortestAttempt, systemError, systemLookup } = require('./support.js');
const { attach, startReading } = require('./transfer.js');

/** @typedef {import('./types.js').Socket} Socket */
/** @typedef {import('./types.js').Options} Options */
/** @typedef {import('./types.js').Found} Found */
/** @typedef {import('./handle.js').Handle} Handle */

const clientSockets = channel('net.client.socket');

/** @param {Socket} socket */
function established(socket) {
  const handle = /** @type {Handle} */ (socket._handle);
  socket.connecting = false;
  socket._stopConnecting = socket._sockname = null;
  socket._unrefTimer();
  if (socket._noDelay) handle.setNoDelay(true);
  if (socket._keepAlive) handle.setKeepAlive(true, socket._keepAliveDelay);
  if (socket._typeOfService !== undefined) binding.setService(handle.native, socket._typeOfService);
  if (socket._readableState.reading) startReading(socket); // _read was called too early
  socket.emit('connect');
  socket.emit('ready');
  if (!socket.isPaused()) socket.read(0);
}

/**
 * Alternates between the families, starting with that of the first address.
 * @param {Found[]} found
 */
function interleave(found) {
  const unique = [...new Map(found.map((each) => [each.address, each])).values()];
  const first = unique.filter(({ family }) => family === unique[0].family);
  const second = unique.filter(({ family }) => family !== unique[0].family);
  return unique.flatMap((_, i) => [first[i], second[i]]).filter(Boolean);
}

/** One call of connect to a host and port. */
class Dialer {
  /**
   * @param {Socket} socket
   * @param {Options} options
   */
  constructor(socket, options) {
    const { localAddress, localPort, port, autoSelectFamily, autoSelectFamilyAttemptTimeout: patience } = options;
    this.socket = socket;
    this.options = options;
    this.host = options.host || 'localhost';
    checkString(this.host, 'options.host');
    if (localAddress && !isIP(localAddress)) throw netError('ERR_INVALID_IP_ADDRESS', localAddress);
    if (localPort) checkNumber(localPort, 'options.localPort');
    if (port !== undefined && typeof port !== 'number' && typeof port !== 'string') throw errors().invalidType('options.port', ['number', 'string'], port);
    this.port = toPort(port ?? 0);
    if (autoSelectFamily !== undefined && autoSelectFamily !== null) checkBoolean(autoSelectFamily, 'options.autoSelectFamily');
    if (patience !== undefined && patience !== null) checkInteger(patience, 'options.autoSelectFamilyAttemptTimeout', 1, 2 ** 31 - 1);
    this.patience = Math.max(patience ?? defaults.attemptTimeout, shortestAttempt);
    /** @type {Found[]} */
    this.waiting = [];
    /** @type {unknown[]} */
    this.failures = [];
    /** @type {import('../timers/binding').NativeTimer | null} */
    this.timer = null;
    this.stopped = false;
  }

  start() {
    const { socket, options, host } = this;
    const family = isIP(host);
    if (family === 0 && options.lookup !== undefined && options.lookup !== null) checkFunction(options.lookup, 'options.lookup');
    socket._stopConnecting = () => {
      this.stopped = true;
      this.clearTimer();
    };
    if (family !== 0) {
      nextTick(() => this.dial([{ address: host, family }]));
      return;
    }
    const wanted = /^IPv[46]$/.test(`${options.family}`) ? Number(`${options.family}`.at(-1)) : options.family;
    const anyFamily = wanted !== 4 && wanted !== 6;
    const all = anyFamily && !options.localAddress && (options.autoSelectFamily ?? defaults.autoSelectFamily);
    const hints = options.hints || (anyFamily && process.platform !== 'win32' ? Object(require('../dns/index.js')).ADDRCONFIG : 0);
    socket._host = host;
    try {
      (options.lookup ?? systemLookup)(host, { family: wanted, hints, ...all && { all } }, (error, found, foundFamily) => {
        this.resolved(error, all && Array.isArray(found) ? found : [/** @type {Found} */ ({ address: found, family: foundFamily })]);
      });
    } catch (error) {
      if (Object(error).code !== 'ERR_ACCESS_DENIED') throw error;
      this.giveUp(error);
    }
  }

  /**
   * It waits a tick, since a look-up may answer before anyone listens for errors.
   * @param {unknown} error
   */
  giveUp(error) {
    nextTick(() => { if (!this.stopped) this.socket.destroy(error); });
  }

  /**
   * @param {Error | null} error
   * @param {Found[]} found
   */
  resolved(error, found) {
    const { socket, host, options: { port } } = this;
    for (const { address, family } of found) {
      if (!this.stopped) socket.emit('lookup', error, address, family, host);
    }
    const usable = found.filter(({ address, family }) => typeof address === 'string' && isIP(address) && (family === 4 || family === 6));
    if (!error && usable.length > 0) return this.dial(interleave(usable));
    if (error || typeof found[0]?.address !== 'string' || !isIP(found[0].address)) return this.giveUp(error || netError('ERR_INVALID_IP_ADDRESS', found[0]?.address));
    return this.giveUp(errors().codedError(RangeError, 'ERR_INVALID_ADDRESS_FAMILY', `Invalid address family: ${found[0].family} ${host}:${port}`, { host, port }));
  }

  /** @param {Found[]} addresses */
  dial(addresses) {
    if (this.stopped) return;
    this.waiting = addresses;
    if (addresses.length > 1) this.socket.autoSelectFamilyAttemptedAddresses = [];
    this.socket._unrefTimer();
    this.attempt();
  }

  attempt() {
    const { socket, port } = this;
    const { address, family } = /** @type {Found} */ (this.waiting.shift());
    const handle = /** @type {Handle} */ (socket._handle);
    /** @type {(error: unknown, event: string, ...details: unknown[]) => void} */
    const fail = (error, event, ...details) => {
      this.clearTimer();
      socket.emit(event, address, port, family, ...details);
      this.next(error);
    };
    if (socket.blockList?.check(address, `ipv${family}`)) {
      this.next(netError('ERR_IP_BLOCKED', address));
      return;
    }
    socket.autoSelectFamilyAttemptedAddresses?.push(`${address}:${port}`);
    socket.emit('connectionAttempt', address, port, family);
    if (this.stopped) return;
    try {
      this.bind(handle, family);
      const failure = binding.connect(handle.native, address, port, (late) => {
        if (this.stopped || socket._handle !== handle) return;
        this.clearTimer();
        const error = late && this.describe(late, address);
        if (error) fail(error, 'connectionAttemptFailed', error);
        else established(socket);
      });
      if (failure) throw this.describe(failure, address);
    } catch (error) {
      fail(error, 'connectionAttemptFailed', error);
      return;
    }
    if (this.waiting.length === 0) return;
    // A busy loop may be late for both the timer and the connection, which must then win.
    const timer = this.timer = timers.setTimer(() => timers.setImmediate(() => {
      if (this.timer === timer) fail(systemError(failureOf('ETIMEDOUT'), 'connect', address, port), 'connectionAttemptTimeout');
    }), this.patience, false);
  }

  /**
   * @param {Handle} handle
   * @param {number} family
   */
  bind(handle, family) {
    const { localAddress, localPort } = this.options;
    if (!localAddress && !localPort) return;
    const address = localAddress || (family === 4 ? '0.0.0.0' : '::');
    const failure = binding.bind(handle.native, address, localPort || 0);
    if (failure) throw systemError(failure, 'bind', address, localPort);
  }

  /**
   * @param {import('./binding').Failure} failure
   * @param {string} address
   */
  describe(failure, address) {
    const { localAddress, localPort } = this.options;
    const error = systemError(failure, 'connect', address, this.port);
    return localAddress && localPort ? Object.assign(error, { localAddress, localPort }) : error;
  }

  /** @param {unknown} error why the last attempt failed */
  next(error) {
    const { socket, failures } = this;
    if (this.stopped) return;
    failures.push(error);
    if (this.waiting.length === 0) {
      socket.destroy(failures.length === 1 ? error : Object.assign(new AggregateError(failures), { code: Object(failures[0]).code }));
      return;
    }
    socket._handle?.close();
    attach(socket, wrap(binding.open(false)));
    this.attempt();
  }

  clearTimer() {
    if (this.timer !== null) timers.clearTimer(this.timer);
    this.timer = null;
  }
}

/**
 * @param {Socket} socket
 * @param {string} path
 */
function dialPath(socket, path) {
  const handle = /** @type {Handle} */ (socket._handle);
  try {
    const failure = binding.dialPath(handle.native, path, (late) => {
      if (socket._handle !== handle) return;
      if (late) socket.destroy(systemError(late, 'connect', path));
      else established(socket);
    });
    if (failure) throw systemError(failure, 'connect', path);
  } catch (error) {
    // Later, like any other failure to connect: an HTTP request listens only from the next tick on.
    timers.setImmediate(() => { if (socket._handle === handle) socket.destroy(error); });
  }
}

/**
 * @param {Socket} socket
 * @param {Options} options
 * @param {Function | null} callback
 */
function connect(socket, options, callback) {
  const { path } = options;
  if (options.port === undefined && (path === undefined || path === null)) {
    throw errors().codedError(TypeError, 'ERR_MISSING_ARGS', 'The "options" or "port" or "path" argument must be specified');
  }
  if (path) checkString(path, 'options.path');
  const dialer = path ? null : new Dialer(socket, options);
  if (clientSockets.hasSubscribers) clientSockets.publish({ socket });
  if (callback !== null) socket.once('connect', callback);
  if (socket.destroyed) {
    if (options.signal?.aborted) return;
    socket._undestroy();
    socket._handle = socket._peername = socket._finalCounts = null;
  }
  socket._stopConnecting?.();
  if (!socket._handle) attach(socket, wrap(binding.open(dialer === null)));
  socket.connecting = true;
  socket._unrefTimer();
  if (dialer) dialer.start();
  else dialPath(socket, String(path));
}

module.exports = { connect };
