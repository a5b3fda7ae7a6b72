// What stands behind a Socket: the system's socket, and the steps from unbound to closed.
const { Buffer } = require('../buffer/index.js');
const { checkFunction, checkInteger, checkSignal } = require('../errors/checks.js');
const { invalidType } = require('../errors/index.js');
const { nextTick } = require('../process/index.js');
const binding = require('./binding');
const errors = require('./errors.js');

/** @typedef {{ emit(name: string, ...args: unknown[]): boolean }} Owner */
/** @typedef {{ check(address: string, family: string): boolean }} BlockList */
/** @typedef {(error: Error | null, address: string) => void} Found */
/**
 * @typedef {object} Options
 * @property {unknown} [type]
 * @property {unknown} [reuseAddr]
 * @property {unknown} [reusePort]
 * @property {unknown} [ipv6Only]
 * @property {number} [recvBufferSize]
 * @property {number} [sendBufferSize]
 * @property {BlockList} [receiveBlockList]
 * @property {BlockList} [sendBlockList]
 * @property {(name: string, family: number, found: Found) => void} [lookup]
 * @property {import('../events/abort.js').AbortSignal} [signal]
 */

/** @param {Options} options */
function checkOptions(options) {
  for (const name of /** @type {const} */ (['recvBufferSize', 'sendBufferSize'])) {
    if (options[name]) checkInteger(options[name], `options.${name}`, 0, 2 ** 32 - 1);
  }
  for (const name of /** @type {const} */ (['receiveBlockList', 'sendBlockList'])) {
    const list = options[name];
    if (list && typeof list.check !== 'function') throw invalidType(`options.${name}`, 'net.BlockList', list);
  }
  if (options.lookup !== undefined) checkFunction(options.lookup, 'lookup');
  if (options.type !== 'udp4' && options.type !== 'udp6') throw errors.badType();
  checkSignal(options.signal, 'options.signal');
}

class Endpoint {
  /** @type {import('./binding').UDP | undefined} */
  native = undefined;
  /** @type {'unbound' | 'binding' | 'bound'} */
  phase = 'unbound';
  /** @type {'none' | 'connecting' | 'connected'} */
  peer = 'none';
  closed = false;
  keepsAlive = true;
  /**
   * What waits for the bind. Only a close is still wanted if that fails.
   * @type {{ step: () => void, closes: boolean }[]}
   */
  waiting = [];
  /** @type {(() => void)[]} */
  cleanups = [];

  /**
   * @param {Owner} owner
   * @param {Options} options
   */
  constructor(owner, options) {
    checkOptions(options);
    this.owner = owner;
    this.options = { ...options };
    this.is6 = options.type === 'udp6';
    this.wildcard = this.is6 ? '::' : '0.0.0.0';
  }

  /**
   * @param {string | null | undefined} name
   * @param {Found} found
   */
  lookup(name, found) {
    const lookup = this.options.lookup ?? require('../dns/index.js').lookup;
    lookup(name || (this.is6 ? '::1' : '127.0.0.1'), this.is6 ? 6 : 4, found);
  }

  /**
   * Returns an address of the other family as one that the binding refuses.
   * @param {string} address
   */
  ofFamily(address) { return String(address).includes(':') === this.is6 ? address : ''; }

  /**
   * @param {string} address
   * @param {number} port
   */
  place(address, port) {
    return { address: this.is6 && !address.includes(':') ? `::ffff:${address}` : address, family: this.is6 ? 'IPv6' : 'IPv4', port };
  }

  /**
   * @param {BlockList | undefined} list
   * @param {string} address
   */
  blocks(list, address) { return list?.check(address, this.is6 ? 'ipv6' : 'ipv4'); }

  /**
   * Makes the system's socket.
   * @param {string} address
   * @param {number} port
   * @param {boolean} implicit
   */
  open(address, port, implicit) {
    const { reuseAddr, reusePort, ipv6Only } = this.options;
    // Joining a group may have bound the socket, which a script cannot then bind elsewhere.
    if (this.native && implicit) return this.native;
    this.native = binding.bind(this.native ? '' : this.ofFamily(address), port, Boolean(reuseAddr), Boolean(reusePort), Boolean(ipv6Only), implicit);
    return this.native;
  }

  /**
   * @param {string | undefined} name
   * @param {number} port
   * @param {{ exclusive?: boolean, implicit?: boolean, failed?: () => void }} how
   */
  bind(name, port, { exclusive = false, implicit = false, failed }) {
    this.phase = 'binding';
    /** @param {Error} error */
    const fail = (error) => {
      this.phase = 'unbound';
      this.peer = 'none';
      failed?.();
      for (const { step, closes } of this.waiting.splice(0)) if (closes) step();
      this.owner.emit('error', error);
    };
    this.lookup(name || this.wildcard, (error, address) => {
      if (this.closed) return undefined;
      if (error) return fail(error);
      const { share } = require('../cluster/role.js');
      if (share && !exclusive && !this.options.reusePort && !this.native) return this.bindShared(share, address, port, fail);
      let native;
      try {
        native = this.open(address, port, implicit);
      } catch (thrown) {
        return fail(errors.describe(thrown, 'bind', address, port));
      }
      return this.listen(native);
    });
  }

  /**
   * In a cluster's worker, the primary provides the socket.
   * @param {import('../cluster/types').Share} share
   * @param {string} address
   * @param {number} port
   * @param {(error: Error) => void} fail
   */
  bindShared(share, address, port, fail) {
    const { reuseAddr, ipv6Only } = this.options;
    const place = { address: this.ofFamily(address), port, reuseAddr: Boolean(reuseAddr), ipv6Only: Boolean(ipv6Only) };
    share(Object(this.owner), { ...place, udp: this.is6 ? 'udp6' : 'udp4' }, (error, /** @type {import('../child_process/handles.js').DatagramHandle} */ handle) => {
      if (error) return this.closed ? undefined : fail(error);
      if (this.closed) return handle.close();
      this.cleanups.push(() => handle.close());
      return this.listen(handle.native);
    });
  }

  /** @param {import('./binding').UDP} native is bound */
  listen(native) {
    this.native = native;
    this.phase = 'bound';
    binding.receive(native, (error, data, address, port) => {
      if (error) {
        this.owner.emit('error', errors.describe(error, 'recvmsg'));
        return;
      }
      const from = Object.assign(this.place(address, port), { size: data.byteLength });
      if (!this.blocks(this.options.receiveBlockList, from.address)) this.owner.emit('message', Buffer.from(data), from);
    });
    this.keepAlive(this.keepsAlive);
    if (this.options.recvBufferSize) this.setBufferSize('recv', this.options.recvBufferSize);
    if (this.options.sendBufferSize) this.setBufferSize('send', this.options.sendBufferSize);
    try {
      this.owner.emit('listening');
    } finally {
      while (this.waiting.length > 0) for (const { step } of this.waiting.splice(0)) step();
    }
  }

  /**
   * Runs step once the socket is bound, in the order of the calls.
   * @param {() => void} step
   */
  whenBound(step) {
    if (this.phase === 'unbound') {
      this.waiting.push({ step, closes: false });
      this.bind(undefined, 0, { exclusive: true, implicit: true });
    } else if (this.phase === 'binding' || this.waiting.length > 0) {
      this.waiting.push({ step, closes: false });
    } else {
      step();
    }
  }

  /**
   * @param {Error} error
   * @param {Function | undefined} callback
   */
  fail(error, callback) { nextTick(() => (callback ? callback(error) : this.owner.emit('error', error))); }

  /**
   * @param {string | undefined} name
   * @param {number} port
   * @param {(error: Error) => void} failed
   */
  connect(name, port, failed) {
    this.peer = 'connecting';
    /** @param {Error} error */
    const fail = (error) => {
      this.peer = 'none';
      nextTick(failed, error);
    };
    this.whenBound(() => this.lookup(name, (error, address) => {
      if (this.closed) return undefined;
      if (error) return fail(error);
      if (this.blocks(this.options.sendBlockList, address)) return fail(errors.blocked(address));
      try {
        binding.connect(this.native, this.ofFamily(address), port);
      } catch (thrown) {
        return fail(errors.describe(thrown, 'connect', name, port));
      }
      this.peer = 'connected';
      return nextTick(() => this.owner.emit('connect'));
    }));
  }

  /**
   * @param {Uint8Array} data
   * @param {Function | undefined} callback
   * @param {string | null} [name]
   * @param {number} [port] is absent on a connected socket
   */
  send(data, callback, name, port) {
    this.whenBound(() => {
      if (port === undefined) return this.transmit(data, callback);
      return this.lookup(name, (error, address) => {
        if (error) this.fail(error, callback);
        else if (!this.blocks(this.options.sendBlockList, address)) this.transmit(data, callback, this.ofFamily(address), port, name ?? undefined);
        else if (callback) this.fail(errors.blocked(address), callback);
      });
    });
  }

  /**
   * @param {Uint8Array} data
   * @param {Function | undefined} callback
   * @param {string} [address]
   * @param {number} [port]
   * @param {string} [name]
   */
  transmit(data, callback, address, port, name) {
    if (this.closed) return;
    const size = data.length;
    /** @param {unknown} error */
    const done = (error) => (error ? callback?.(errors.describe(error, 'send', name, port)) : callback?.(null, size));
    try {
      if (binding.send(this.native, data, done, address, port) && callback) nextTick(done, null);
    } catch (error) {
      // A datagram may be lost in silence, but a missing permission should be heard of.
      if (error instanceof Error && !('errno' in error)) this.fail(error, callback);
      else nextTick(done, error);
    }
  }

  /**
   * @param {import('./binding').Direction} direction
   * @param {unknown} size
   */
  setBufferSize(direction, size) {
    if (typeof size !== 'number' || size >>> 0 !== size) throw errors.badBufferSize();
    try {
      if (size > 0) binding.setOption(this.native, direction, size | 0);
    } catch (error) {
      throw errors.bufferFailure(error, direction);
    }
  }

  /** @param {import('./binding').Direction} direction */
  getBufferSize(direction) {
    try {
      return binding.bufferSize(this.native, direction);
    } catch (error) {
      throw errors.bufferFailure(error, direction);
    }
  }

  /** @param {boolean} wanted */
  keepAlive(wanted) {
    this.keepsAlive = wanted;
    if (this.native) binding.control(this.native, wanted ? 'ref' : 'unref');
  }

  close() {
    if (this.closed) return;
    if (this.waiting.length > 0) {
      this.waiting.push({ step: () => this.close(), closes: true });
      return;
    }
    this.closed = true;
    if (this.native) binding.control(this.native, 'close');
    this.native = undefined;
    for (const cleanup of this.cleanups.splice(0)) cleanup();
    nextTick(() => this.owner.emit('close'));
  }
}

const inner = Symbol('endpoint');

/** @type {(socket: object) => Endpoint} */
const endpointOf = (socket) => Reflect.get(socket, inner);

module.exports = { Endpoint, endpointOf, inner };
