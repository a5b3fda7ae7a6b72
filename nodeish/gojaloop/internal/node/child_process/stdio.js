// The option stdio.
const { codedError, invalidValue } = require('../errors/index.js');

/** @typedef {import('./binding').Slot} Slot */
/** @typedef {import('./types').Pipe} Pipe */

/**
 * @param {unknown} stdio
 * @returns {unknown[]} at least three entries
 */
function expand(stdio) {
  if (Array.isArray(stdio)) return Array.from({ length: Math.max(3, stdio.length) }, (_, fd) => stdio[fd]);
  if (stdio === 'ignore' || stdio === 'pipe' || stdio === 'overlapped' || stdio === 'inherit') return [stdio, stdio, stdio];
  throw invalidValue('stdio', stdio);
}

/**
 * @param {unknown} entry
 * @param {number} fd
 * @returns {Slot}
 */
function toSlot(entry, fd) {
  entry ??= fd < 3 ? 'pipe' : 'ignore';
  if (entry === 'ignore' || entry === 'ipc') return entry;
  if (entry === 'inherit') return fd;
  if (entry === 'pipe' || entry === 'overlapped' || (typeof entry === 'number' && entry < 0)) {
    if (fd > 2) return 'duplex';
    return fd === 0 ? 'input' : 'output';
  }
  if (typeof entry === 'number') return entry;
  if (typeof entry === 'string' || ArrayBuffer.isView(entry)) {
    const shown = require('../util/inspect.js').inspect(entry);
    throw codedError(TypeError, 'ERR_INVALID_SYNC_FORK_INPUT', `Asynchronous forks do not support Buffer, TypedArray, DataView or string input: ${shown}`);
  }
  const stream = Object(entry);
  const slot = stream._handle?.native ?? stream.native ?? stream.fd;
  if (typeof slot === 'number' || (typeof slot === 'object' && slot !== null)) return slot;
  throw invalidValue('stdio', entry);
}

/**
 * @param {unknown} stdio
 * @param {boolean} waits whether the script waits for the child
 */
function toSlots(stdio, waits) {
  const slots = expand(stdio || 'pipe').map(toSlot);
  if (waits && slots.includes('ipc')) throw codedError(Error, 'ERR_IPC_SYNC_FORK', 'IPC cannot be used with synchronous forks');
  if (slots.indexOf('ipc') !== slots.lastIndexOf('ipc')) throw codedError(Error, 'ERR_IPC_ONE_PIPE', 'Child process can have only one IPC pipe');
  return slots;
}

/**
 * The sockets that a child reads too.
 * @type {WeakSet<object>}
 */
const shared = new WeakSet();

/**
 * Stops reading the sockets among stdio, so that their bytes go to the child until the script resumes them.
 * @param {unknown} stdio
 */
function yieldSockets(stdio) {
  for (const socket of /** @type {Array<Pipe | undefined>} */ (Array.isArray(stdio) ? stdio : [])) {
    if (!socket?._handle?.native || !socket._readableState) continue;
    shared.add(socket);
    socket._handle.reading = false;
    socket._handle.readStop();
    socket.pause();
    socket._readableState.reading = false;
  }
}

/**
 * Lets a pipe that nobody reads reach its end.
 * @param {Pipe | null} pipe
 */
function drain(pipe) {
  if (pipe?.readable && !shared.has(pipe)) pipe.resume();
}

/** @type {(options: object) => Pipe} */
const newSocket = (options) => Reflect.construct(require('../net/index.js').Socket, [options]);

/**
 * @param {unknown} native
 * @param {number} fd
 */
const openPipe = (native, fd) => newSocket({ handle: require('../net/handle.js').wrap(/** @type {never} */ (native)), readable: fd > 0, writable: fd === 0 || fd > 2 });

/**
 * Returns a pipe of a child that did not start. The child's error is the only one, so writes just vanish.
 * @param {number} fd
 */
function deadPipe(fd) {
  /** @type {(...args: Function[]) => void} */
  const discard = (...args) => args[args.length - 1]();
  const pipe = Object.assign(newSocket({ readable: fd > 0 }), { _read() {}, _write: discard, _writev: discard, _final: discard });
  if (fd > 0) pipe.push(null);
  return pipe;
}

module.exports = { expand, toSlots, yieldSockets, drain, openPipe, deadPipe };
