// The channel between a parent and a child: one message a line, as JSON, as Node has it.
const { checkObject } = require('../errors/checks.js');
const { codedError, invalidType, missingArguments, notImplemented } = require('../errors/index.js');
const { nextTick } = require('../process/binding');
const binding = require('./binding');

/** @typedef {import('./types').Peer} Peer */
/** @typedef {import('./binding').Channel} Channel */

const { parse, stringify } = JSON;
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
 * Returns a function that emits the message in a line. Messages wait for the first listener.
 * @param {Peer} peer
 */
function receiverFor(peer) {
  /** @type {unknown[]} */
  const waiting = [];
  const flush = () => {
    while (waiting.length > 0 && peer.listenerCount('message') > 0) peer.emit('message', waiting.shift(), undefined);
  };
  peer.on('newListener', (name) => { if (name === 'message' && waiting.length > 0) nextTick(flush); });
  return (/** @type {string} */ line) => {
    const message = parse(line);
    const command = message?.cmd;
    if (command === 'NODE_HANDLE') {
      peer.emit('error', notImplemented('Receiving a handle from another process'));
    } else if (typeof command === 'string' && /^NODE_./.test(command)) {
      peer.emit('internalMessage', message, undefined);
    } else {
      waiting.push(message);
      flush();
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
  if (!handle) return;
  if (typeof handle !== 'object') throw codedError(TypeError, 'ERR_INVALID_HANDLE_TYPE', 'This handle type cannot be sent');
  throw notImplemented('Sending a handle to another process');
}

/**
 * Gives peer its send, disconnect, connected and channel, and their events.
 * @param {Peer} peer
 * @param {Channel | null} channel null for a child that did not start
 * @param {() => void} closed called after the disconnect event
 */
function attach(peer, channel, closed) {
  peer.connected = channel !== null;
  peer.channel = channel && new Control(channel);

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
    const queued = binding.send(channel, stringify(message), callback && ((errno) => callback(errno === 0 ? null : failure(errno))));
    return queued < 0 ? refuse(failure(queued)) : queued < highWater;
  };

  const close = () => {
    if (channel === null || peer.channel === null) return;
    peer.connected = false;
    peer.channel = null;
    binding.closeChannel(channel, () => {
      peer.emit('disconnect');
      closed();
    });
  };
  peer.disconnect = function disconnect() {
    if (peer.connected) close();
    else peer.emit('error', codedError(Error, 'ERR_IPC_DISCONNECTED', 'IPC channel is already disconnected'));
  };

  if (channel === null) return;
  const receive = receiverFor(peer);
  // A tick for each message, so that a listener that throws loses no other.
  binding.listen(channel, (lines) => { for (const line of lines) nextTick(receive, line); }, () => {
    if (peer.connected) peer.disconnect?.(); // which a script may have wrapped
    close();
  });
}

module.exports = { attach };
