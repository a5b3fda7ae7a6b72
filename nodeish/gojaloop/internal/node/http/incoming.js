// IncomingMessage: a request that a server gets, or a response that a client gets.
const { ReadState } = require('../stream/read_state.js');
const { Readable } = require('../stream/readable.js');
const { define, derive, nextTick } = require('../stream/support.js');

/** @typedef {import('./types.js').IncomingMessage} Instance */
/** @typedef {import('./types.js').ReceivedHeaders} ReceivedHeaders */

/** Of these fields only the first counts. */
const singular = new Set(('age authorization content-length content-type etag expires from host if-modified-since if-unmodified-since ' +
  'last-modified location max-forwards proxy-authorization referer retry-after server user-agent').split(' '));

const IncomingMessage = /** @type {typeof import('./types.js').IncomingMessage} */ (derive(
  /** @type {(this: Instance, socket: Instance['socket']) => void} */
  function IncomingMessage(socket) {
    this.socket = socket;
    this.rawHeaders = [];
  },
  Readable,
));

/**
 * Adds a property that is made at its first use, and is from then on the message's own.
 * @template {keyof Instance} Name
 * @param {Name} name
 * @param {(message: Instance) => Instance[Name]} make
 * @param {Partial<Instance>} [marks] what else is true once it is there
 */
function addLazy(name, make, marks) {
  /** @type {(this: Instance, value: unknown) => unknown} */
  function set(value) {
    Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
    if (marks) Object.assign(this, marks);
    return value;
  }
  Object.defineProperty(IncomingMessage.prototype, name, {
    get() {
      // This may be an object that inherits from a message, or a prototype, whose value all messages would share.
      let message = this;
      while (message !== null && !Object.hasOwn(message, 'socket')) message = Object.getPrototypeOf(message);
      return message === null ? undefined : set.call(message, make(message));
    },
    set,
    configurable: true,
  });
}

/** @param {ReadState} state */
function markClosed(state) {
  state.ended = state.endEmitted = state.destroyed = state.closed = state.closeEmitted = true;
}

// Most requests are never read, and the state of a stream costs more than all the rest of one.
addLazy('_readableState', (message) => {
  const state = new ReadState({ highWaterMark: message.socket?.readableHighWaterMark }, message);
  state.readingMore = true; // no reading ahead until someone reads
  state.ended = message._stage === 'ended';
  if (message._stage === 'closed') markClosed(state);
  return state;
}, { _stage: null });
addLazy('client', (message) => message.socket);
addLazy('rawTrailers', () => []);

/** @type {(message: Instance, raw: string[]) => ReceivedHeaders} */
function joined(message, raw) {
  /** @type {ReceivedHeaders} */
  const fields = {};
  for (let i = 0; i < raw.length; i += 2) message._addHeaderLine(raw[i], raw[i + 1], fields);
  return fields;
}

/** @type {(message: Instance, raw: string[]) => Record<string, string[]>} */
function distinct(_message, raw) {
  const fields = Object.create(null);
  for (let i = 0; i < raw.length; i += 2) (fields[raw[i].toLowerCase()] ??= []).push(raw[i + 1]);
  return fields;
}

/**
 * Adds a property that is made from a raw list at its first use, and returns the key under which it is kept.
 * @param {string} name
 * @param {'rawHeaders' | 'rawTrailers'} source
 * @param {(message: Instance, raw: string[]) => object} make
 */
function addView(name, source, make) {
  const key = Symbol(name);
  Object.defineProperty(IncomingMessage.prototype, name, {
    get() { return this[key] ??= make(this, this[source] ?? []); },
    set(value) { this[key] = value; },
    configurable: true,
  });
  return key;
}

addView('headers', 'rawHeaders', joined);
addView('headersDistinct', 'rawHeaders', distinct);
const trailerViews = [addView('trailers', 'rawTrailers', joined), addView('trailersDistinct', 'rawTrailers', distinct)];

/** @type {(message: Instance, error: unknown, done: import('../stream/types.js').Callback) => void} */
const conclude = (message, error, done) => done(message.listenerCount('error') > 0 ? error : null);

define(IncomingMessage.prototype, {
  // The initial values are here, so that a message pays only for those that change.
  httpVersionMajor: null,
  httpVersionMinor: null,
  httpVersion: null,
  complete: false,
  aborted: false,
  upgrade: null,
  joinDuplicateHeaders: false,
  url: '',
  method: null,
  statusCode: null,
  statusMessage: null,
  _consuming: false,
  _dumped: false,
  _stage: 'open',

  get connection() { return /** @type {Instance} */ (this).socket; },
  set connection(socket) { this.socket = socket; },

  setTimeout(milliseconds, callback) {
    if (callback) this.on('timeout', callback);
    this.socket.setTimeout?.(milliseconds);
    return this;
  },

  _read() {
    if (!this._consuming) {
      this._readableState.readingMore = false;
      this._consuming = true;
    }
    if (!this.complete && this.socket?.readable) this.socket.resume();
  },

  _destroy(error, done) {
    if (!this.readableEnded || !this.complete) {
      this.aborted = true;
      this.emit('aborted');
    }
    const { socket } = this;
    if (!this.aborted || !socket || socket.destroyed || typeof socket.destroy !== 'function') {
      nextTick(conclude, this, error, done);
      return;
    }
    socket.destroy(error);
    const stop = require('../stream/finished.js').finished(socket, (/** @type {unknown} */ failure) => {
      stop();
      nextTick(conclude, this, (Object(failure).code !== 'ERR_STREAM_PREMATURE_CLOSE' && failure) || error, done);
    });
  },

  _addHeaderLine(name, value, into) {
    const key = name.toLowerCase();
    const before = into[key];
    if (key === 'set-cookie') {
      if (Array.isArray(before)) before.push(value);
      else into[key] = [value];
    } else if (typeof before !== 'string') {
      into[key] = value;
    } else if (this.joinDuplicateHeaders || !singular.has(key)) {
      into[key] = before + (key === 'cookie' ? '; ' : ', ') + value;
    }
  },

  _dump() {
    if (this._dumped) return;
    this._dumped = true;
    this.removeAllListeners('data');
    this.resume();
  },
});

/**
 * Makes the message for a head. The caller adds what its first line says.
 * @param {typeof IncomingMessage} Class
 * @param {Instance['socket']} socket
 * @param {Pick<import('./binding').Traits, 'versionMinor' | 'upgrade'>} traits
 * @param {string[]} rawHeaders
 * @param {{ maxHeadersCount?: number | null, joinDuplicateHeaders?: boolean }} settings a count of 0 is no limit
 */
function makeMessage(Class, socket, { versionMinor, upgrade }, rawHeaders, { maxHeadersCount, joinDuplicateHeaders }) {
  /** @type {Instance} */
  let message;
  if (Class === IncomingMessage) {
    message = Object.create(Class.prototype); // the constructor would make a list of fields in vain
    message.socket = socket;
  } else {
    message = new Class(socket);
  }
  const most = 2 * Math.trunc(maxHeadersCount ?? 1000);
  if (most > 0 && rawHeaders.length > most) rawHeaders.length = most;
  message.rawHeaders = rawHeaders;
  message.httpVersionMajor = 1;
  message.httpVersionMinor = versionMinor;
  message.httpVersion = versionMinor === 1 ? '1.1' : '1.0';
  message.upgrade = upgrade;
  if (joinDuplicateHeaders) message.joinDuplicateHeaders = true;
  return message;
}

/**
 * Whether a script has begun to read a message. One that has arrived whole is read without a call of _read.
 * @param {Instance} message
 */
const hasReader = (message) => message._consuming || (message._stage === null && message._readableState.dataEmitted);

/**
 * Whether nothing listens to a message, and it has nothing to tell.
 * @param {Instance} message
 */
function isUntouched(message) {
  if (message._stage !== null) return message._eventsCount === 0;
  const state = message._readableState;
  return message._eventsCount === 0 && state.flowing === null && state.length === 0 && !message._consuming && !state.destroyed;
}

/**
 * @param {Instance} message
 * @param {string[]} [rawTrailers]
 */
function endMessage(message, rawTrailers) {
  message.complete = true;
  if (rawTrailers !== undefined && rawTrailers.length > 0) {
    message.rawTrailers = rawTrailers;
    for (const key of trailerViews) Reflect.deleteProperty(message, key);
  }
  if (message._stage === null) message.push(null);
  else if (message._stage === 'open') message._stage = 'ended';
}

/**
 * Leaves a complete, untouched message as reading it to its end would, which takes five ticks.
 * @param {Instance} message
 */
function retire(message) {
  message._dumped = true;
  if (message._stage === null) markClosed(message._readableState);
  else message._stage = 'closed';
}

module.exports = { IncomingMessage, makeMessage, endMessage, hasReader, isUntouched, retire };
