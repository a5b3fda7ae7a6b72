// What the primary holds for its workers. It binds through net and dgram, so its own permissions apply.
const timers = require('../timers/index.js');

/** @typedef {import('./link.js').Link} Link */
/** @typedef {import('./types').Answer} Answer */
/** @typedef {import('./types').Place} Place */
/** @typedef {import('../net/handle.js').Handle} Handle */

/** How many milliseconds a worker that is full is left alone. */
const respite = 10;

/**
 * Returns an error in a form that survives JSON.
 * @param {unknown} error
 */
const failure = (error) => ({ error: { ...Object(error), message: String(Object(error).message) } });

/** @param {Handle | null} handle */
function localOf(handle) {
  const local = {};
  return handle?.getsockname(local) === 0 ? local : undefined;
}

/** @param {Place} place */
function bindDatagrams({ address, port = 0, reuseAddr, ipv6Only }) {
  const binding = require('../dgram/binding');
  try {
    const native = binding.bind(String(address), port, Boolean(reuseAddr), false, Boolean(ipv6Only), false);
    return { handle: new (require('../child_process/handles.js').DatagramHandle)(native), local: { port: binding.address(native, false)[1] } };
  } catch (error) {
    throw require('../dgram/errors.js').describe(error, 'bind', String(address), port);
  }
}

/** @param {Place} place */
function bindStream(place) {
  const handle = require('../net/handle.js').bound(place);
  return { handle, local: localOf(handle) };
}

/** A socket of which each worker gets a duplicate, so that the system chooses among them. */
class Shared {
  /** @type {Set<Link>} */
  members = new Set();
  #bound;

  /** @param {Place} place */
  constructor(place) { this.#bound = place.udp ? bindDatagrams(place) : bindStream(place); }

  /**
   * @param {Link} link
   * @param {Answer} answer
   */
  add(link, answer) {
    this.members.add(link);
    answer({ act: 'shared', local: this.#bound.local }, this.#bound.handle);
  }

  /** @param {Link} link */
  remove(link) { this.members.delete(link); }
  close() { this.#bound.handle.close(); }
}

/** A server whose connections the primary accepts, and deals to the workers in turn. */
class RoundRobin {
  /** @type {Set<Link>} */
  members = new Set();
  /** @type {Set<Link>} those that are not being offered a connection, in the order of their turns */
  #free = new Set();
  /** @type {Handle[]} */
  #connections = [];
  /** @type {Array<() => void>} the answers that wait for the server to listen */
  #waiting = [];
  /** @type {import('./types').Note | undefined} */
  #outcome;
  #server = new (require('../net/server.js').Server)();
  #key;

  /**
   * @param {Place} place
   * @param {string} key
   */
  constructor({ address, port, fd, backlog, ipv6Only, readableAll, writableAll }, key) {
    this.#key = key;
    const server = this.#server;
    server.on('error', (/** @type {unknown} */ error) => this.#settle(failure(error)));
    server.once('listening', () => {
      // A failure to accept concerns no worker, and the server goes on.
      if (server._handle) server._handle.onconnection = (_, connection) => connection && this.#deal(connection);
      this.#settle({ local: localOf(server._handle) });
    });
    server.listen(port === -1 ? { path: address, backlog, readableAll, writableAll } : { fd, port, host: address, backlog, ipv6Only });
  }

  /** @param {import('./types').Note} outcome */
  #settle(outcome) {
    this.#outcome = outcome;
    for (const answer of this.#waiting.splice(0)) answer();
  }

  /**
   * @param {Link} link
   * @param {Answer} answer
   */
  add(link, answer) {
    this.members.add(link);
    this.#waiting.push(() => {
      answer(this.#outcome ?? {});
      this.#release(link);
    });
    if (this.#outcome) this.#settle(this.#outcome);
  }

  /** @param {Link} link */
  #release(link) {
    if (this.members.has(link)) this.#free.add(link);
    this.#deal();
  }

  /** @param {Handle} [arrived] */
  #deal(arrived) {
    if (arrived && this.members.size === 0) arrived.close();
    else if (arrived) this.#connections.push(arrived);
    for (const link of this.#free) {
      const connection = this.#connections.shift();
      if (!connection) return;
      this.#free.delete(link);
      this.#offer(link, connection);
    }
  }

  /**
   * @param {Link} link
   * @param {Handle} connection
   */
  #offer(link, connection) {
    link.ask({ act: 'newconn', key: this.#key }, connection, ({ accepted, error }) => {
      // No other worker could be sent what the system cannot send.
      if (accepted || Object(error).code === 'ENOTSUP') {
        connection.close();
        this.#release(link);
      } else {
        this.#deal(connection);
        timers.setTimeout(() => this.#release(link), respite);
      }
    });
  }

  /** @param {Link} link */
  remove(link) {
    this.members.delete(link);
    this.#free.delete(link);
  }

  close() {
    for (const connection of this.#connections.splice(0)) connection.close();
    this.#server.close();
  }
}

/** @type {Map<string, Shared | RoundRobin>} */
const listeners = new Map();

/**
 * Takes a worker off one listener, which closes with its last member.
 * @param {Link} link
 * @param {string} key
 */
function leave(link, key) {
  const listener = listeners.get(key);
  listener?.remove(link);
  if (listener?.members.size !== 0) return;
  listeners.delete(key);
  listener.close();
}

/** @param {Link} link */
function leaveAll(link) {
  for (const key of [...listeners.keys()]) leave(link, key);
}

/**
 * Answers a worker's request to listen.
 * @param {Link} link
 * @param {import('./types').Note} request
 * @param {boolean} inTurns
 */
function join(link, { seq: ack, key = '', place }, inTurns) {
  /** @type {Answer} */
  const answer = (note, handle) => {
    if (note.error) leave(link, key);
    link.tell({ ...note, ack }, handle, handle && ((error) => answer(failure(error))));
  };
  let listener = listeners.get(key);
  try {
    listener ??= inTurns && !place?.udp ? new RoundRobin(Object(place), key) : new Shared(Object(place));
  } catch (error) {
    answer(failure(error));
    return;
  }
  listeners.set(key, listener);
  listener.add(link, answer);
}

module.exports = { join, leave, leaveAll };
