// How bytes pass between a Socket and its handle.
const binding = require('./binding');
const { Buffer } = require('../buffer/buffer.js');
const { netError, systemError } = require('./support.js');

/** @typedef {import('./types.js').Socket} Socket */
/** @typedef {import('./handle.js').Handle} Handle */
/** @typedef {import('./binding').Failure} Failure */
/** @typedef {import('../stream/types.js').Callback} Callback */

const { construct } = Reflect;

/**
 * Copies into the buffers of the option onread for as long as its callback wants more.
 * @param {Socket} socket
 * @param {NonNullable<Socket['_onread']>} reader
 */
function fillBuffers(socket, reader) {
  while (reader.rest !== null && !reader.paused && !socket.destroyed) {
    const { rest, next } = reader;
    const count = Math.min(rest.length, next.length);
    if (count === 0) {
      socket.destroy(systemError(require('./support.js').failureOf('ENOBUFS'), 'read'));
      return;
    }
    next.set(rest.subarray(0, count));
    reader.rest = count < rest.length ? rest.subarray(count) : null;
    if (reader.callback.call(socket, count, next) === false) reader.paused = true;
    const fresh = typeof reader.buffer === 'function' ? reader.buffer() : next;
    if (fresh instanceof Uint8Array) reader.next = fresh;
  }
  if (reader.paused) socket._handle?.readStop();
}

/** @type {Handle['onread']} */
function onread(data, failure) {
  const socket = /** @type {Socket} */ (this.owner);
  if (socket.destroyed) return;
  if (failure !== undefined) {
    socket.destroy(systemError(failure, 'read'));
  } else if (data === null) {
    socket.push(null);
    socket.read(0);
  } else if (socket._onread !== null) {
    socket._onread.rest = new Uint8Array(data);
    fillBuffers(socket, socket._onread);
  } else if (!socket.push(construct(Uint8Array, [data], Buffer))) {
    this.readStop();
  } else if (socket._relay !== null) {
    socket._relay.engage();
  }
}

/** @param {Socket} socket */
function startReading(socket) {
  const reader = socket._onread;
  if (reader?.paused) return;
  if (reader?.rest) {
    // What was held back comes first, and not from inside the call of resume.
    require('../stream/support.js').nextTick(() => {
      fillBuffers(socket, reader);
      if (!socket.destroyed) startReading(socket);
    });
    return;
  }
  const handle = socket._handle;
  const failure = handle && !handle.reading && !socket.connecting ? handle.readStart() : undefined;
  if (failure) socket.destroy(systemError(failure, 'read'));
}

/**
 * Gives the socket a handle, with the settings that it has been given so far.
 * @param {Socket} socket
 * @param {Handle} handle
 */
function attach(socket, handle) {
  socket._handle = handle;
  handle.owner = socket;
  handle.onread = onread;
  if (socket._idleTimer !== null) binding.watch(handle.native, socket._idleTimer);
  if (!socket._referenced) handle.unref();
}

/**
 * @param {Callback} done
 * @param {Failure | undefined} failure
 */
function written(done, failure) { done(failure && systemError(failure, 'write')); }

/**
 * Appends a chunk in the form that the binding takes.
 * @param {unknown[]} pieces
 * @param {unknown} chunk
 * @param {string | undefined} encoding
 */
function addPiece(pieces, chunk, encoding) {
  if (typeof chunk !== 'string' || encoding === 'utf8') pieces.push(chunk, false);
  else if (encoding === 'latin1') pieces.push(chunk, true);
  else pieces.push(Buffer.from(chunk, encoding), false);
  return pieces;
}

/**
 * @param {Socket} socket
 * @param {unknown[]} pieces
 * @param {Callback} done
 */
function sendOnceConnected(socket, pieces, done) {
  const onClose = () => {
    socket.removeListener('connect', onConnect);
    socket._pendingData = null;
    done(netError('ERR_SOCKET_CLOSED_BEFORE_CONNECTION'));
  };
  const onConnect = () => {
    socket.removeListener('close', onClose);
    socket._pendingData = null;
    send(socket, pieces, done);
  };
  socket._pendingData = pieces;
  socket.once('connect', onConnect);
  socket.once('close', onClose);
}

/**
 * @param {Socket} socket
 * @param {unknown[]} pieces
 * @param {Callback} done
 */
function send(socket, pieces, done) {
  const handle = socket._handle;
  if (socket.connecting) {
    sendOnceConnected(socket, pieces, done);
  } else if (!handle) {
    done(netError('ERR_SOCKET_CLOSED'));
  } else {
    const result = pieces.length === 2
      ? binding.write(handle.native, written, done, pieces[0], pieces[1])
      : binding.write(handle.native, written, done, ...pieces);
    if (result === true) done();
    else if (result === undefined) socket._queued = handle.writeQueueSize;
    else written(done, result);
  }
}

/**
 * Counts the bytes that have been written but have not reached the handle.
 * @param {Socket} socket
 */
function unsent(socket) {
  const pieces = /** @type {string[]} */ (socket._pendingData ?? []);
  let count = 0;
  for (let i = 0; i < pieces.length; i += 2) count += Buffer.byteLength(pieces[i], pieces[i + 1] ? 'latin1' : 'utf8');
  for (const { chunk, encoding } of socket._writableState.getBuffer()) count += Buffer.byteLength(/** @type {string} */ (chunk), encoding);
  return count;
}

module.exports = { attach, startReading, addPiece, send, unsent };
