// The module dgram. A Socket checks its arguments, and leaves the work to its Endpoint.
const { channel } = require('../diagnostics_channel/index.js');
const { checkNumber, checkString, toPort } = require('../errors/checks.js');
const { missingArguments, notImplemented } = require('../errors/index.js');
const EventEmitter = require('../events/index.js');
const binding = require('./binding');
const { Endpoint, endpointOf, inner } = require('./endpoint.js');
const errors = require('./errors.js');
const payload = require('./payload.js');

const { attempt } = errors;
const newSockets = channel('udp.socket');

/**
 * @typedef {object} Self
 * @property {(name: string, ...args: unknown[]) => boolean} emit
 * @property {(name: string, listener: Function) => void} on
 * @property {(name: string, listener: Function) => void} once
 * @property {(name: string, listener: Function) => void} removeListener
 * @property {(...args: unknown[]) => void} send
 * @property {(callback?: unknown) => void} close
 */

/** @param {Self} socket */
function running(socket) {
  const endpoint = endpointOf(socket);
  if (endpoint.closed) throw errors.notRunning();
  return endpoint;
}

/** @param {unknown} value */
const asCallback = (value) => (typeof value === 'function' ? value : undefined);

/**
 * @this {Self}
 * @param {unknown} type or the options
 * @param {unknown} [listener]
 */
function Socket(type, listener) {
  Reflect.apply(EventEmitter, this, []);
  /** @type {import('./endpoint.js').Options} */
  const options = typeof type === 'object' && type !== null ? type : { type };
  const endpoint = new Endpoint(this, options);
  Object.defineProperty(this, inner, { value: endpoint });
  Object.assign(this, { type: options.type });
  if (typeof listener === 'function') this.on('message', listener);
  if (options.signal?.aborted) endpoint.close();
  else if (options.signal) endpoint.cleanups.push(require('../events/sources.js').addAbortListener(options.signal, () => this.close())[Symbol.dispose]);
  if (newSockets.hasSubscribers) newSockets.publish({ socket: this });
}
Object.setPrototypeOf(Socket.prototype, EventEmitter.prototype);
Object.setPrototypeOf(Socket, EventEmitter);

/**
 * @param {Self} socket
 * @param {import('./binding').Option} name
 * @param {number} value
 */
const setOption = (socket, name, value) => attempt(name, () => binding.setOption(endpointOf(socket).native, name, value | 0));

/**
 * @param {Self} socket
 * @param {string} method whose name says whether to join or leave
 * @param {unknown} group
 * @param {unknown} via
 * @param {string} [source]
 */
function setMembership(socket, method, group, via, source) {
  const endpoint = running(socket);
  if (source === undefined && !group) throw missingArguments('multicastAddress');
  attempt(method, () => {
    const native = endpoint.open(endpoint.wildcard, 0, true);
    binding.setMembership(native, method.startsWith('add'), `${group}`, via === undefined || via === null ? undefined : `${via}`, source);
  });
}

/** @param {string} method */
const groupMethod = (method) => /** @type {(this: Self, group: unknown, via?: unknown) => void} */ (function (group, via) {
  setMembership(this, method, group, via);
});

/** @param {string} method */
const sourceMethod = (method) => /** @type {(this: Self, source: unknown, group: unknown, via?: unknown) => void} */ (function (source, group, via) {
  running(this);
  checkString(source, 'sourceAddress');
  checkString(group, 'groupAddress');
  setMembership(this, method, group, via, source);
});

/** @param {'setTTL' | 'setMulticastTTL'} method */
const hopsMethod = (method) => /** @type {(this: Self, ttl: unknown) => number} */ (function (ttl) {
  checkNumber(ttl, 'ttl');
  setOption(this, method, ttl);
  return ttl;
});

/** @satisfies {ThisType<Self> & Record<string | symbol, Function>} */
const methods = {
  /** @param {unknown[]} args a port and an address, or options; and a callback */
  bind(...args) {
    const endpoint = running(this);
    if (endpoint.phase !== 'unbound') throw errors.alreadyBound();
    const callback = asCallback(args.at(-1));
    const [first, second] = callback ? args.slice(0, -1) : args;
    /** @type {{ port?: unknown, address?: unknown, exclusive?: unknown, fd?: unknown }} */
    const { port, address, exclusive, fd } = typeof first === 'object' && first !== null ? first : { port: first, address: second };
    if (typeof fd === 'number' && fd > 0) throw notImplemented('The option fd of dgram.Socket.bind');
    if (address) checkString(address, 'hostname');
    if (callback) this.once('listening', callback);
    const failed = () => callback && this.removeListener('listening', callback);
    endpoint.bind(address ? String(address) : undefined, Number(port) & 0xffff, { exclusive: Boolean(exclusive), failed });
    return this;
  },

  /**
   * @param {unknown} port
   * @param {unknown} [address]
   * @param {unknown} [last]
   */
  connect(port, address, last) {
    const number = toPort(port, 'Port', false);
    const callback = asCallback(address) ?? asCallback(last);
    const name = typeof address === 'function' || address === undefined ? '' : address;
    checkString(name, 'address');
    const endpoint = running(this);
    if (endpoint.peer !== 'none') throw errors.alreadyConnected();
    if (callback) this.once('connect', callback);
    endpoint.connect(name, number, (error) => {
      if (!callback) return this.emit('error', error);
      this.removeListener('connect', callback);
      return callback(error);
    });
  },

  disconnect() {
    const endpoint = endpointOf(this);
    if (endpoint.peer !== 'connected') throw errors.notConnected();
    attempt('connect', () => binding.disconnect(endpoint.native));
    endpoint.peer = 'none';
  },

  /**
   * @param {unknown} data
   * @param {unknown[]} rest an offset and a length, a port, an address and a callback, each of which may be left out
   */
  send(data, ...rest) {
    const isConnected = endpointOf(this).peer === 'connected';
    const isPart = isConnected ? typeof rest[1] === 'number' : Boolean(rest[3] || (rest[2] && typeof rest[2] !== 'function'));
    const bytes = isPart ? payload.part(data, rest[0], rest[1]) : payload.whole(data);
    const [port, address, last] = isPart ? rest.slice(2) : rest;
    if (isConnected) {
      const endsInCallback = isPart && typeof port === 'function';
      if (!endsInCallback && (rest[2] || rest[3])) throw errors.alreadyConnected();
      running(this).send(bytes, asCallback(port));
      return;
    }
    const number = toPort(port, 'Port', false);
    const name = typeof address === 'function' ? '' : address ?? '';
    checkString(name, 'address');
    running(this).send(bytes, asCallback(address) ?? asCallback(last), name, number);
  },

  /** @param {unknown[]} args those of send, with none left out but the callback */
  sendto(...args) {
    ['offset', 'length', 'port'].forEach((name, i) => checkNumber(args[i + 1], name));
    checkString(args[4], 'address');
    this.send(...args);
  },

  /** @param {unknown} [callback] */
  close(callback) {
    const endpoint = running(this);
    if (typeof callback === 'function') this.once('close', callback);
    endpoint.close();
    return this;
  },

  async [Symbol.asyncDispose]() {
    if (!endpointOf(this).closed) await new Promise((resolve) => { this.close(resolve); });
  },

  address() {
    const endpoint = running(this);
    return endpoint.place(...attempt('getsockname', () => binding.address(endpoint.native, false)));
  },

  remoteAddress() {
    const endpoint = running(this);
    if (endpoint.peer !== 'connected') throw errors.notConnected();
    return endpoint.place(...attempt('getpeername', () => binding.address(endpoint.native, true)));
  },

  /** @param {unknown} on */
  setBroadcast(on) { setOption(this, 'setBroadcast', on ? 1 : 0); },

  /** @param {unknown} on */
  setMulticastLoopback(on) {
    setOption(this, 'setMulticastLoopback', on ? 1 : 0);
    return on;
  },

  /** @param {unknown} address */
  setMulticastInterface(address) {
    const { native } = running(this);
    checkString(address, 'interfaceAddress');
    attempt('setMulticastInterface', () => binding.setInterface(native, address));
  },

  setTTL: hopsMethod('setTTL'),
  setMulticastTTL: hopsMethod('setMulticastTTL'),
  addMembership: groupMethod('addMembership'),
  dropMembership: groupMethod('dropMembership'),
  addSourceSpecificMembership: sourceMethod('addSourceSpecificMembership'),
  dropSourceSpecificMembership: sourceMethod('dropSourceSpecificMembership'),

  ref() {
    endpointOf(this).keepAlive(true);
    return this;
  },

  unref() {
    endpointOf(this).keepAlive(false);
    return this;
  },

  /** @param {unknown} size */
  setRecvBufferSize(size) { endpointOf(this).setBufferSize('recv', size); },
  /** @param {unknown} size */
  setSendBufferSize(size) { endpointOf(this).setBufferSize('send', size); },
  getRecvBufferSize() { return endpointOf(this).getBufferSize('recv'); },
  getSendBufferSize() { return endpointOf(this).getBufferSize('send'); },
  getSendQueueCount() { return binding.queued(endpointOf(this).native)[0]; },
  getSendQueueSize() { return binding.queued(endpointOf(this).native)[1]; },
};
Object.assign(Socket.prototype, methods);

/**
 * @param {unknown} type or the options
 * @param {unknown} [listener]
 * @returns {Self}
 */
const createSocket = (type, listener) => Reflect.construct(Socket, [type, listener]);

module.exports = { createSocket, Socket };
