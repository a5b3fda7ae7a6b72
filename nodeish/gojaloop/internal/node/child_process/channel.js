// The channel between a parent and a child: lines of JSON, or values in V8's format, as Node has it.
const { checkObject } = require('../errors/checks.js');
const { codedError, invalidType, missingArguments } = require('../errors/index.js');
const { nextTick } = require('../process/binding');
const binding = require('./binding');

/** @typedef {import('./types').Peer} Peer */
/** @typedef {import('./binding').Channel} Channel */
/** @typedef {import('./handles.js').Courier} Courier */

const { parse, stringify } = JSON;
/** @type {(message: unknown) => Uint8Array} */
const serialize = (message) => require('../v8/serialize.js').serialize(message, true);
/** @param {string | ArrayBuffer} data */
const decode = (data) => (typeof data === 'string' ? parse(data) : require('../v8/deserialize.js').deserialize(new Uint8Array(data), true));
/** How many unsent bytes make send return false. */
const highWater = 128 * 1024;

/** What scripts see as `channel`. Its counted references hold only until ref or unref is called. */
class Control {
  #channel;
  #count = 0;
  #decided = false;

  /** @param {Channel} channel */
  constructor(channel) {
    this.#channel = channel;
  }

  ref() {
    this.#decided = true;
    binding.refChannel(this.#channel, true);
  }

  unref() {
    this.#decided = true;
    binding.refChannel(this.#channel, false);
  }

  refCounted() {
    if (++this.#count === 1 && !this.#decided) binding.refChannel(this.#channel, true);
  }

  unrefCounted() {
    if (--this.#count === 0 && !this.#decided) binding.refChannel(this.#channel, false);
  }
}

/**
 * Returns a function that emits a message that has arrived. Messages wait for the first listener.
 * @param {Peer} peer
 * @param {() => Courier} courier
 */
function receiverFor(peer, courier) {
  /** @type {unknown[][]} */
  const waiting = [];
  const flush = () => {
    while (waiting.length > 0 && peer.listenerCount('message') > 0) peer.emit('message', ...waiting.shift() ?? []);
  };
  peer.on('newListener', (name) => { if (name === 'message' && waiting.length > 0) nextTick(flush); });
  return (/** @type {string | ArrayBuffer} */ data) => {
    const parsed = decode(data);
    const [message, handle] = parsed?.cmd === 'NODE_HANDLE' ? [parsed.msg, courier().unpack(parsed)] : [parsed, undefined];
    const command = message?.cmd;
    if (command === 'NODE_SOCKET_RETURNED') {
      courier().settle(message.loan);
    } else if (typeof command !== 'string' || !/^NODE_./.test(command)) {
      waiting.push([message, handle]);
      flush();
    } else if (command !== 'NODE_HANDLE_ACK') {
      peer.emit('internalMessage', message, handle);
    }
  };
}

/**
 * @param {unknown} message
 * @param {unknown} handle
 * @param {unknown} options
 */
function checkMessage(message, handle, options) {
  if (options !== undefined) checkObject(options, 'options');
  if (message === undefined) throw missingArguments('message');
  const types = ['string', 'object', 'number', 'boolean'];
  if (!types.includes(typeof message)) throw invalidType('message', types, message);
  if (handle && typeof handle !== 'object') throw codedError(TypeError, 'ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');
}

/**
 * Gives peer its send, disconnect, connected and channel, and their events.
 * @param {Peer} peer
 * @param {Channel | null} channel null for a child that did not start
 * @param {string | undefined} serialization
 * @param {() => void} closed called after the disconnect event
 */
function attach(peer, channel, serialization, closed) {
  const isAdvanced = serialization === 'advanced';
  const encode = isAdvanced ? serialize : stringify;
  peer.connected = channel !== null;
  peer.channel = channel && new Control(channel);
  /** @type {Courier | undefined} */
  let made;
  const courier = () => (made ??= new (require('./handles.js').Courier)(/** @type {Channel} */ (channel), (message) => {
    if (channel !== null && peer.connected) binding.send(channel, encode(message));
  }));

  /** @type {(message: unknown, ...rest: unknown[]) => boolean} */
  peer.send = function send(message, ...rest) {
    const at = rest.findIndex((arg) => typeof arg === 'function');
    const callback = /** @type {((error: Error | null) => void) | undefined} */ (rest[at]);
    const [handle, options] = at < 0 ? rest : rest.slice(0, at);
    checkMessage(message, handle, options);
    /** @param {Error} error */
    const refuse = (error) => {
      nextTick(() => (callback ? callback(error) : peer.emit('error', error)));
      return false;
    };
    // The error event of a child that did not start has said it all.
    if (channel === null && !callback) return false;
    if (channel === null || !peer.connected) return refuse(codedError(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed'));
    /** @param {number} errno */
    const failure = (errno) => require('./support.js').failure(errno, 'write');
    const parcel = handle ? courier().pack(handle, Boolean(Object(options).keepOpen)) : undefined;
    const data = encode(parcel ? { cmd: 'NODE_HANDLE', ...parcel.label, msg: message } : message);
    const queued = binding.send(channel, data, callback && ((errno) => callback(errno === 0 ? null : failure(errno))), parcel?.native, parcel?.isUDP);
    if (queued < 0) return refuse(failure(queued));
    parcel?.sent();
    return queued < highWater;
  };

  const close = () => {
    if (channel === null || peer.channel === null) return;
    peer.connected = false;
    peer.channel = null;
    binding.closeChannel(channel, () => {
      made?.settleAll();
      peer.emit('disconnect');
      closed();
    });
  };
  peer.disconnect = function disconnect() {
    if (peer.connected) close();
    else peer.emit('error', codedError(Error, 'ERR_IPC_DISCONNECTED', 'IPC channel is already disconnected'));
  };

  if (channel === null) return;
  const receive = receiverFor(peer, courier);
  // A tick for each message, so that a listener that throws loses no other.
  binding.listen(channel, isAdvanced, (messages) => { for (const data of messages) nextTick(receive, data); }, () => {
    if (peer.connected) peer.disconnect?.(); // which a script may have wrapped
    close();
  });
}

module.exports = { attach };
