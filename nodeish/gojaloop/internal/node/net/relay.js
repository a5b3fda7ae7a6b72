// The short cut of a.pipe(b) between two sockets: while no script could tell, the bytes stay in Go.
// The ordinary pipe stays in place, and takes over for backpressure, errors and the end.
const binding = require('./binding');

/** @typedef {import('./types.js').Socket} Socket */

/**
 * Has a method of one socket call before first.
 * @param {Socket} socket
 * @param {'cork' | 'setEncoding' | 'unshift'} name
 * @param {() => void} before
 */
function precede(socket, name, before) {
  const method = socket[name];
  /** @type {(this: unknown, ...args: unknown[]) => unknown} */
  function value(...args) {
    before();
    return Reflect.apply(method, this, args);
  }
  Object.defineProperty(socket, name, { value, writable: true, configurable: true });
}

class Relay {
  /**
   * @param {Socket} source
   * @param {Socket} plain the methods of a socket that nobody has changed
   */
  constructor(source, plain) {
    this.source = source;
    this.plain = plain;
    /** @type {Socket | null} */
    this.target = null;
    /** @type {unknown} the pipe's own listener */
    this.listener = null;
    /** Hands the next chunk back to the script. */
    this.suspend = () => { if (source._handle?.native) binding.relay(source._handle.native, null); };
    precede(source, 'setEncoding', this.suspend);
    precede(source, 'unshift', this.suspend);
  }

  /** @param {Socket} target to which the source has just been piped */
  aim(target) {
    this.stop();
    this.target = target;
    this.listener = this.source.listeners('data').at(-1);
    for (const name of ['newListener', 'removeListener']) {
      if (this.source.listenerCount(name, this.suspend) === 0) this.source.on(name, this.suspend);
    }
    if (target._feeds === null) {
      const feeds = target._feeds = new Set();
      precede(target, 'cork', () => { for (const feed of feeds) feed.suspend(); });
    }
    target._feeds.add(this);
  }

  /** Takes the short cut if the next chunk would go straight to the target's handle, and nowhere else. */
  engage() {
    const { source, target, plain } = this;
    if (!target?._handle || !source._handle || target.connecting) return;
    const reading = source._readableState;
    const writing = target._writableState;
    const direct = reading.flowing && reading.length === 0 && reading.decoder === null && writing.length === 0 && writing.corked === 0 && target.writable;
    const unseen = source._events?.data === this.listener && source.push === plain.push && source.emit === plain.emit
      && target.write === plain.write && target._write === plain._write;
    if (direct && unseen) binding.relay(source._handle.native, target._handle.native);
  }

  stop() {
    this.suspend();
    this.target?._feeds?.delete(this);
    this.target = this.listener = null;
  }
}

module.exports = { Relay };
