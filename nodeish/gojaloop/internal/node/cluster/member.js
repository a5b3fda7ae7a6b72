// The module cluster in a worker.
const process = require('../process/index.js');
const { Link } = require('./link.js');
const role = require('./role.js');
const { Worker, newCluster, newWorker } = require('./worker.js');

/** @typedef {import('./types').Note} Note */
/** @typedef {import('./types').Owner} Owner */
/** @typedef {import('./types').Place} Place */
/** @typedef {import('./types').Closable} Closable */

const worker = newWorker({ id: Number(process.env.NODE_UNIQUE_ID), state: 'online', process: Object(process) });
const cluster = Object.assign(newCluster(false), { worker });
const link = new Link(worker.process, hear);

/** @type {Map<string, { owner: Owner, handle?: Closable }>} an entry has no handle until the primary answers */
const shares = new Map();

/** Stands in for the handle of a server whose connections come from the primary. */
class Inbox {
  /** @type {(failure: undefined, connection: Closable) => void} */
  onconnection = (_, connection) => connection.close();
  // Like a real listener, it keeps the process alive.
  #timer = require('../timers/index.js').setInterval(() => {}, 2 ** 31 - 1);
  #local;

  /** @param {Note['local']} local */
  constructor(local) { this.#local = local; }
  listen() {}
  ref() { this.#timer.ref(); }
  unref() { this.#timer.unref(); }
  close() { require('../timers/index.js').clearInterval(this.#timer); }

  /** @param {object} out */
  getsockname(out) {
    Object.assign(out, this.#local);
    return this.#local ? 0 : -1;
  }
}

/**
 * Workers share a socket if they give the same key. The number at its end makes the
 * first server on port 0 the same in all of them, and the second another.
 * @param {Place} place
 */
function keyFor({ address, port, udp, fd }) {
  for (let n = 0; ; n++) {
    const key = JSON.stringify([address, port, udp, fd, n]);
    if (!shares.has(key)) return key;
  }
}

/**
 * The primary may have another working directory.
 * @param {Place} place
 */
function absolute(place) {
  const { address, port } = place;
  if (port !== -1 || !address || address.startsWith('\0') || process.platform === 'win32') return place;
  return { ...place, address: require('../path/index.js').resolve(address) };
}

/** @type {import('./types').Share} */
function share(owner, given, done) {
  const place = absolute(given);
  const key = keyFor(place);
  const entry = { owner };
  const release = () => {
    if (shares.get(key) !== entry) return;
    shares.delete(key);
    link.tell({ act: 'close', key });
  };
  shares.set(key, entry);
  link.ask({ act: 'queryServer', key, place }, undefined, ({ act, error, local }, received) => {
    if (act === 'gone' || error || (act === 'shared' && !received)) {
      release();
      const reason = error ?? { message: 'bind EMFILE', code: 'EMFILE', syscall: 'bind' };
      if (act !== 'gone') done(Object.assign(new Error(reason.message), reason), /** @type {never} */ (undefined));
      return;
    }
    const handle = received ?? new Inbox(local);
    const { close } = handle;
    handle.close = (...args) => {
      release();
      close.apply(handle, args);
    };
    Object.assign(entry, { handle });
    // A worker that is leaving has closed its servers already.
    if (worker.exitedAfterDisconnect) return handle.close();
    const report = () => {
      worker.state = 'listening';
      link.tell({ act: 'listening', info: { addressType: place.udp ?? place.addressType ?? 4, address: given.address, port: local?.port ?? place.port, fd: place.fd } });
    };
    owner.once('listening', report);
    done(null, /** @type {never} */ (handle));
    return process.nextTick(() => owner.removeListener('listening', report));
  });
}

/** @param {Owner} server */
const hasRoom = (server) => server.dropMaxConnection || (server._connections ?? 0) < (server.maxConnections ?? Infinity);

/**
 * @param {Note} note
 * @param {Closable} [connection]
 */
function hear({ act, key = '', seq }, connection) {
  if (act === 'disconnect') leave(hangUp);
  if (act !== 'newconn') return;
  const { owner, handle } = shares.get(key) ?? {};
  const accepted = connection && owner && handle instanceof Inbox && hasRoom(owner);
  link.tell({ ack: seq, accepted: Boolean(accepted) });
  if (accepted) handle.onconnection(undefined, connection);
  else connection?.close();
}

function hangUp() {
  if (worker.isConnected()) worker.process.disconnect?.();
}

/** The primary must know that the exit is meant before it sees the exit. */
function takeLeave() { link.ask({ act: 'exitedAfterDisconnect' }, undefined, hangUp); }

/**
 * Closes the shared servers, and waits for their connections to end.
 * @param {() => void} done
 */
function leave(done) {
  worker.exitedAfterDisconnect = true;
  const owners = [...shares.values()].filter(({ handle }) => handle).map(({ owner }) => owner);
  let open = owners.length + 1;
  const closed = () => { if (--open === 0) done(); };
  for (const owner of owners) {
    owner.once('close', closed);
    owner.close();
  }
  closed();
}

Object.assign(Worker.prototype, {
  disconnect() {
    if (worker.state === 'disconnecting' || worker.state === 'destroying') return this;
    worker.state = 'disconnecting';
    leave(takeLeave);
    return this;
  },
  destroy() {
    if (worker.state === 'destroying') return;
    worker.exitedAfterDisconnect = true;
    if (!worker.isConnected()) process.exit(0);
    worker.state = 'destroying';
    worker.process.once('disconnect', () => process.exit(0));
    takeLeave();
  },
});

/** Makes this runtime, which has a channel to its parent, a worker. */
function start() {
  // Its own children are not workers.
  delete process.env.NODE_UNIQUE_ID;
  role.share = share;
  worker.process.once('disconnect', () => {
    worker.emit('disconnect');
    if (!worker.exitedAfterDisconnect) process.exit(0);
  });
  link.tell({ act: 'online' });
}

module.exports = { cluster, start };
