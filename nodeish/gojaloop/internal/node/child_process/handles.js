// Sockets and servers that travel with a message. The envelope and its types are Node's.
const { codedError } = require('../errors/index.js');
const { Handle } = require('../net/handle.js');
const binding = require('./binding');

/** @typedef {import('../net/types.js').Socket} Socket */
/** @typedef {import('./types').Envelope} Envelope */
/** @typedef {import('./types').Parcel} Parcel */

const ignore = () => {};
const unsendable = () => codedError(TypeError, 'ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');

/** A bound datagram socket that no dgram.Socket owns. */
class DatagramHandle {
  /** @param {import('../dgram/binding').UDP} native */
  constructor(native) { this.native = native; }
  close() { require('../dgram/binding').control(this.native, 'close'); }
}

/**
 * @param {string} type
 * @param {Handle | null} handle
 * @returns {Parcel | undefined}
 */
function streamParcel(type, handle) {
  if (!handle) return undefined;
  if (!(handle instanceof Handle)) throw unsendable();
  /** @type {{ family?: string }} */
  const local = {};
  handle.getsockname(local);
  return { label: { type, ipv6: local.family === 'IPv6' }, native: handle.native, isUDP: false, sent: ignore };
}

/** The handles that cross one channel. */
class Courier {
  /**
   * The servers whose connections the peer has. They count as open until it closes them, or leaves.
   * @type {Map<number | undefined, NonNullable<Socket['_server']>>}
   */
  #lent = new Map();
  #loans = 0;
  #channel;
  #tell;

  /**
   * @param {import('./binding').Channel} channel
   * @param {(message: object) => void} tell
   */
  constructor(channel, tell) {
    this.#channel = channel;
    this.#tell = tell;
  }

  /**
   * Returns nothing for a socket or server that is not open, whose message goes alone.
   * @param {unknown} thing
   * @param {boolean} keepOpen
   * @returns {Parcel | undefined}
   */
  pack(thing, keepOpen) {
    if (thing instanceof Handle) return streamParcel('net.Native', thing);
    if (thing instanceof DatagramHandle) return { label: { type: 'dgram.Native' }, native: thing.native, isUDP: true, sent: ignore };
    if (thing instanceof require('../net/server.js').Server) return streamParcel('net.Server', thing._handle);
    if (thing instanceof require('../net/socket.js').Socket) {
      const parcel = streamParcel('net.Socket', thing._handle);
      return parcel && !keepOpen ? this.#giveAway(thing, parcel) : parcel;
    }
    const endpoint = require('../dgram/endpoint.js').endpointOf(Object(thing));
    if (!endpoint) throw unsendable();
    return endpoint.native && { label: { type: 'dgram.Socket', dgramType: endpoint.is6 ? 'udp6' : 'udp4' }, native: endpoint.native, isUDP: true, sent: ignore };
  }

  /**
   * @param {Socket} socket
   * @param {Parcel} parcel
   * @returns {Parcel}
   */
  #giveAway(socket, parcel) {
    const loan = ++this.#loans;
    const sent = () => {
      const { _handle: handle, _server: server } = socket;
      socket._relay?.stop();
      socket.setTimeout(0);
      socket._handle = socket._server = null;
      handle?.close();
      if (server) this.#lent.set(loan, server);
    };
    return { ...parcel, label: { ...parcel.label, loan: socket._server ? loan : undefined }, sent };
  }

  /**
   * Returns what came with a message, or nothing if the system has lost it.
   * @param {Envelope} envelope
   */
  unpack({ type, ipv6, dgramType, loan }) {
    const native = binding.takeHandle(this.#channel, type === 'dgram.Socket' || type === 'dgram.Native', ipv6 === true);
    const returned = () => this.#tell({ cmd: 'NODE_SOCKET_RETURNED', loan });
    // Node sends nothing more until it hears this.
    this.#tell({ cmd: 'NODE_HANDLE_ACK' });
    if (native === undefined) {
      if (loan !== undefined) returned();
      return undefined;
    }
    switch (type) {
      case 'dgram.Native':
        return new DatagramHandle(native);
      case 'dgram.Socket': {
        const socket = require('../dgram/index.js').createSocket(dgramType === 'udp6' ? 'udp6' : 'udp4');
        require('../dgram/endpoint.js').endpointOf(socket).listen(native);
        return socket;
      }
      case 'net.Server':
        return new (require('../net/server.js').Server)().listen(new Handle(native));
      case 'net.Socket': {
        const socket = new (require('../net/socket.js').Socket)({ handle: new Handle(native) });
        return loan === undefined ? socket : socket.once('close', returned);
      }
      default:
        return new Handle(native);
    }
  }

  /** @param {number | undefined} loan */
  settle(loan) {
    const server = this.#lent.get(loan);
    if (!server) return;
    this.#lent.delete(loan);
    server._connections--;
    server._emitCloseIfDrained?.();
  }

  settleAll() {
    for (const loan of [...this.#lent.keys()]) this.settle(loan);
  }
}

module.exports = { Courier, DatagramHandle };
