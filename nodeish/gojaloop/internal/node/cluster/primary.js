// The module cluster in the primary.
const { invalidValue } = require('../errors/index.js');
const process = require('../process/index.js');
const { Link } = require('./link.js');
const { Worker, newCluster, newWorker } = require('./worker.js');

/** @typedef {import('./types').Worker} Instance */
/** @typedef {import('./types').Settings} Settings */

const SCHED_NONE = 1;
const SCHED_RR = 2;
const { nextTick } = process;
const listeners = () => require('./listeners.js');

/** @type {Map<Instance, Link>} the workers that have not yet both disconnected and exited */
const links = new Map();
/** @type {Array<() => unknown>} the callbacks of cluster.disconnect */
const whenEmpty = [];
/** @type {number | undefined} is fixed by the first setup */
let policy;
let lastId = 0;

function usualPolicy() {
  const asked = process.env.NODE_CLUSTER_SCHED_POLICY;
  if (asked === 'rr' || asked === 'none') return asked === 'rr' ? SCHED_RR : SCHED_NONE;
  return process.platform === 'win32' ? SCHED_NONE : SCHED_RR;
}

const cluster = Object.assign(newCluster(true), {
  workers: /** @type {Record<number, Instance>} */ ({}),
  settings: /** @type {Settings} */ ({}),
  SCHED_NONE,
  SCHED_RR,
  schedulingPolicy: usualPolicy(),
  setupPrimary,
  setupMaster: setupPrimary,
  fork,
  disconnect,
});

/** @param {Settings} [given] */
function setupPrimary(given) {
  const chosen = policy ?? cluster.schedulingPolicy;
  if (chosen !== SCHED_NONE && chosen !== SCHED_RR) throw invalidValue('cluster.schedulingPolicy', chosen);
  policy = chosen;
  const settings = { args: process.argv.slice(2), exec: process.argv[1], execArgv: process.execArgv, silent: false, ...cluster.settings, ...given };
  cluster.settings = settings;
  nextTick(() => cluster.emit('setup', settings));
}

/**
 * Emits an event on a worker, and then on the cluster.
 * @param {Instance} worker
 * @param {string} name
 * @param {unknown[]} args
 */
function announce(worker, name, ...args) {
  worker.emit(name, ...args);
  cluster.emit(name, worker, ...args);
}

/**
 * @param {Instance} worker
 * @param {Link} link
 * @param {import('./types').Note} note
 */
function hear(worker, link, note) {
  switch (note.act) {
    case 'online':
      worker.state = 'online';
      announce(worker, 'online');
      break;
    case 'queryServer':
      if (!worker.exitedAfterDisconnect) listeners().join(link, note, policy === SCHED_RR);
      break;
    case 'listening':
      worker.state = 'listening';
      announce(worker, 'listening', { addressType: undefined, address: null, port: undefined, fd: undefined, ...note.info });
      break;
    case 'close':
      listeners().leave(link, String(note.key));
      break;
    case 'exitedAfterDisconnect':
      worker.exitedAfterDisconnect = true;
      link.tell({ ack: note.seq });
      break;
    default:
  }
}

function reportIfEmpty() {
  if (links.size === 0) for (const callback of whenEmpty.splice(0)) nextTick(callback);
}

/** @param {Instance} worker */
function forget(worker) {
  delete cluster.workers[worker.id];
  links.delete(worker);
  reportIfEmpty();
}

/** @param {Instance} worker */
function watch(worker) {
  /** @type {Link} */
  const link = new Link(worker.process, (note) => hear(worker, link, note));
  links.set(worker, link);
  let endsToCome = 2;
  /** @type {(event: string, state: string) => unknown} */
  const onEnd = (event, state) => worker.process.once(event, (/** @type {unknown[]} */ ...args) => {
    if (!worker.isConnected()) listeners().leaveAll(link);
    if (--endsToCome === 0) forget(worker);
    worker.exitedAfterDisconnect = Boolean(worker.exitedAfterDisconnect);
    if (worker.state !== 'dead') worker.state = state;
    announce(worker, event, ...args);
  });
  onEnd('disconnect', 'disconnected');
  onEnd('exit', 'dead');
  // A process that did not start has neither event.
  if (!worker.isConnected()) nextTick(forget, worker);
  worker.on('message', (/** @type {unknown[]} */ ...args) => cluster.emit('message', worker, ...args));
}

/** @param {object} [variables] */
function fork(variables) {
  setupPrimary();
  const id = ++lastId;
  const { exec, args, execArgv, silent, cwd, stdio, uid, gid, serialization, windowsHide } = cluster.settings;
  const env = { ...process.env, ...variables, NODE_UNIQUE_ID: String(id) };
  const child = require('../child_process/fork.js').fork(exec, args, { env, execArgv, silent, cwd, stdio, uid, gid, serialization, windowsHide });
  const worker = newWorker({ id, process: Object(child) });
  cluster.workers[id] = worker;
  nextTick(() => cluster.emit('fork', worker));
  watch(worker);
  return worker;
}

/** @param {unknown} [callback] */
function disconnect(callback) {
  for (const worker of Object.values(cluster.workers)) if (worker.isConnected()) worker.disconnect();
  if (typeof callback === 'function') whenEmpty.push(() => callback());
  reportIfEmpty();
}

/** @satisfies {ThisType<Instance> & Record<string, Function>} */
const methods = {
  disconnect() {
    const link = links.get(this);
    this.exitedAfterDisconnect = true;
    link?.tell({ act: 'disconnect' });
    if (link) listeners().leaveAll(link);
    delete cluster.workers[this.id]; // at once, as Node does
    return this;
  },
  /** @param {string | number} [signal] */
  destroy(signal) { this.process.kill(signal || 'SIGTERM'); },
};
Object.assign(Worker.prototype, methods);

module.exports = { cluster };
