// Agent, the pool of connections behind a client's requests.
const { AsyncResource } = require('../async_hooks/index.js');
const { checkNumber, checkOneOf, checkString } = require('../errors/checks.js');
const { EventEmitter } = require('../events/emitter.js');
const { define, derive, nextTick } = require('../stream/support.js');

/** @typedef {import('./client_types.js').Agent} Instance */
/** @typedef {import('./client_types.js').AgentOptions} AgentOptions */
/** @typedef {import('./client_types.js').ClientRequest} Request */
/** @typedef {import('./client_types.js').Options} Options */
/** @typedef {import('./client_types.js').Socket} Socket */

const net = () => /** @type {import('./client_types.js').Net} */ (/** @type {unknown} */ (require('../net/index.js')));

/**
 * What a queued request needs when its turn comes in the callback of another request.
 * @type {WeakMap<Request, { options: Options, context: InstanceType<typeof AsyncResource> }>}
 */
const queued = new WeakMap();

const Agent = /** @type {typeof import('./client_types.js').Agent} */ (derive(
  /** @type {(this: Instance, given?: AgentOptions) => unknown} */
  function Agent(given) {
    if (!(this instanceof Agent)) return Reflect.construct(Agent, [given]);
    Reflect.apply(EventEmitter, this, []);
    configure(this, Object.assign(Object.create(null), given));
    return undefined;
  },
  EventEmitter,
));
Agent.defaultMaxSockets = Infinity;

/**
 * @param {Instance} agent
 * @param {AgentOptions} options
 */
function configure(agent, options) {
  if (options.noDelay === undefined) options.noDelay = true;
  options.path = null; // net would take a request's path for that of a pipe
  const { agentKeepAliveTimeoutBuffer: margin, maxTotalSockets = Infinity, proxyEnv } = options;
  const scheduling = options.scheduling || 'lifo';
  checkOneOf(scheduling, 'scheduling', ['fifo', 'lifo']);
  checkNumber(maxTotalSockets, 'maxTotalSockets', 1);
  if (proxyEnv && Object.keys(proxyEnv).some((name) => /^https?_proxy$/i.test(name) && proxyEnv[name])) {
    throw require('../errors/index.js').notImplemented('The option proxyEnv of http.Agent');
  }

  agent.options = options;
  agent.defaultPort = options.defaultPort || 80;
  agent.protocol = options.protocol || 'http:';
  agent.requests = Object.create(null);
  agent.sockets = Object.create(null);
  agent.freeSockets = Object.create(null);
  agent.keepAliveMsecs = options.keepAliveMsecs || 1000;
  agent.keepAlive = options.keepAlive || false;
  agent.maxSockets = options.maxSockets || Agent.defaultMaxSockets;
  agent.maxFreeSockets = options.maxFreeSockets || 256;
  agent.scheduling = scheduling;
  agent.maxTotalSockets = maxTotalSockets;
  agent.totalSocketCount = 0;
  agent.agentKeepAliveTimeoutBuffer = margin !== undefined && Number.isFinite(margin) && margin >= 0 ? margin : 1000;
  agent.on('free', onFree);
  agent.on('newListener', relayKeysOnDemand);
}

/**
 * The pools hold no empty lists, since scripts count their keys.
 * @template Item
 * @param {Record<string, Item[] | undefined>} pool
 * @param {string} name
 * @param {Item} item
 */
function withdraw(pool, name, item) {
  const list = pool[name];
  const index = list ? list.indexOf(item) : -1;
  if (!list || index < 0) return;
  list.splice(index, 1);
  if (list.length === 0) delete pool[name];
}

/** @type {(agent: Instance, name: string) => number} */
const countSockets = (agent, name) => (agent.sockets[name]?.length ?? 0) + (agent.freeSockets[name]?.length ?? 0);

/** @param {Instance['sockets']} pool */
const socketsIn = (pool) => Object.values(pool).flatMap((list) => list ?? []);

/**
 * @param {Instance} agent
 * @param {Request} request
 * @param {Socket} socket
 */
function lend(agent, request, socket) {
  request.onSocket(socket);
  const { timeout } = request;
  if (timeout !== undefined && timeout !== (agent.options.timeout || 0)) socket.setTimeout?.(timeout);
}

/**
 * Takes the first request of a queue, and calls f in the context in which that was made.
 * @param {Instance} agent
 * @param {string} name
 * @param {(request: Request) => void} f
 */
function serveQueue(agent, name, f) {
  const request = agent.requests[name]?.[0];
  if (!request) return false;
  withdraw(agent.requests, name, request);
  const context = queued.get(request)?.context;
  queued.delete(request);
  if (context) context.runInAsyncScope(() => f(request));
  else f(request);
  return true;
}

/**
 * Gives a socket whose request is over to the next request, or keeps it idle, or closes it.
 * @this {Instance}
 * @param {Socket} socket
 * @param {Options} options
 */
function onFree(socket, options) {
  const name = this.getName(options);
  if (socket.writable && serveQueue(this, name, (request) => lend(this, request, socket))) return;

  const wanted = socket.writable && this.keepAlive && socket._httpMessage?.shouldKeepAlive;
  const fits = this.totalSocketCount <= this.maxTotalSockets && countSockets(this, name) <= this.maxSockets &&
    (this.freeSockets[name]?.length ?? 0) < this.maxFreeSockets;
  if (!wanted || !fits || !this.keepSocketAlive(socket)) {
    socket.destroy();
    return;
  }
  socket._httpMessage = null;
  (this.freeSockets[name] ??= []).push(socket);
  socket.once('error', onIdleError);
  this.removeSocket(socket, options);
}

/** @this {Socket} */
function onIdleError() {
  this.destroy();
  this.emit('agentRemove');
}

/**
 * @param {Instance} agent
 * @param {Socket} socket
 */
const relayKeys = (agent, socket) => socket.on('keylog', (/** @type {unknown} */ line) => agent.emit('keylog', line, socket));

/** @type {WeakSet<Instance>} */
const relayingKeys = new WeakSet();

/**
 * A TLS socket gives its secrets away only if it has a listener for them.
 * @this {Instance}
 * @param {unknown} event
 */
function relayKeysOnDemand(event) {
  if (event !== 'keylog') return;
  this.removeListener('newListener', relayKeysOnDemand);
  relayingKeys.add(this);
  for (const socket of [...socketsIn(this.sockets), ...socketsIn(this.freeSockets)]) relayKeys(this, socket);
}

/**
 * Counts a new socket as the agent's, until it closes or an upgrade takes it away.
 * @param {Instance} agent
 * @param {Socket} socket
 * @param {string} name
 * @param {Options} options
 */
function enrol(agent, socket, name, options) {
  const leave = () => {
    agent.totalSocketCount--;
    agent.removeSocket(socket, options);
  };
  const listeners = Object.entries({
    free() { agent.emit('free', socket, options); },
    close: leave,
    timeout() { if (agent.freeSockets[name]?.includes(socket)) socket.destroy(); },
    agentRemove() {
      for (const [event, listener] of listeners) socket.removeListener(event, listener);
      leave();
    },
  });
  (agent.sockets[name] ??= []).push(socket);
  agent.totalSocketCount++;
  for (const [event, listener] of listeners) socket.on(event, listener);
  if (relayingKeys.has(agent)) relayKeys(agent, socket);
}

/**
 * Returns a request's options under the agent's, with the name that TLS should ask for.
 * @param {Instance} agent
 * @param {Request} request
 * @param {Options} given
 */
function optionsFor(agent, request, given) {
  /** @type {Options} */
  const options = Object.assign(Object.create(null), given, agent.options);
  if (options.socketPath) options.path = options.socketPath;
  if (options.servername || options.servername === '') return options;

  const header = request.getHeader('host');
  let name = options.host;
  if (header) {
    checkString(header, 'options.headers.host');
    name = header.startsWith('[') ? /^\[(.*?)\]/.exec(header)?.[1] ?? header : header.split(':', 1)[0];
  }
  options.servername = name && net().isIP(name) ? '' : name;
  return options;
}

/**
 * @param {Instance} agent
 * @param {string} name
 */
function takeIdle(agent, name) {
  const idle = agent.freeSockets[name];
  if (!idle) return undefined;
  let socket;
  do {
    socket = agent.scheduling === 'fifo' ? idle.shift() : idle.pop();
    if (socket?.readableLength) socket.destroy(); // what came unasked would pass for the response
  } while (socket?.destroyed);
  if (idle.length === 0) delete agent.freeSockets[name];
  return socket;
}

/**
 * Opens a socket for the request that has waited longest for this origin, or else for one that has no
 * socket to wait for. The request stays in its queue, since another socket may come free sooner.
 * @param {Instance} agent
 * @param {string} vacated
 * @param {Options} fallback
 */
function fillVacancy(agent, vacated, fallback) {
  const name = agent.requests[vacated]?.length ? vacated : Object.keys(agent.requests).find((each) => !agent.sockets[each]?.length);
  const request = name === undefined ? undefined : agent.requests[name]?.[0];
  if (name === undefined || !request) return;
  const { options = fallback, context } = queued.get(request) ?? {};
  /** @type {import('./client_types.js').Created} */
  const onCreated = (error, socket) => {
    if (!error) socket?.emit('free');
    else if (serveQueue(agent, name, (first) => first.onSocket(undefined, error))) nextTick(fillVacancy, agent, name, options);
  };
  const open = () => agent.createSocket(request, options, onCreated);
  if (context) context.runInAsyncScope(open);
  else open();
}

define(Agent.prototype, {
  /** @param {unknown[]} args */
  createConnection(...args) { return net().createConnection(...args); },

  /** @param {Options} [options] */
  getName({ host, port, localAddress, family, socketPath } = {}) {
    const name = `${host || 'localhost'}:${port || ''}:${localAddress || ''}`;
    return name + (family === 4 || family === 6 ? `:${family}` : '') + (socketPath ? `:${socketPath}` : '');
  },

  /**
   * @param {Request} request
   * @param {Options | string} given the options, or in the oldest form the host
   * @param {number} [port]
   * @param {string} [localAddress]
   */
  addRequest(request, given, port, localAddress) {
    const options = optionsFor(this, request, typeof given === 'string' ? { host: given, port, localAddress } : given);
    const name = this.getName(options);
    const idle = takeIdle(this, name);
    if (idle) {
      this.reuseSocket(idle, request);
      lend(this, request, idle);
      (this.sockets[name] ??= []).push(idle);
    } else if (countSockets(this, name) < this.maxSockets && this.totalSocketCount < this.maxTotalSockets) {
      this.sockets[name] ??= [];
      this.createSocket(request, options, (error, socket) => {
        if (!error && socket) return lend(this, request, socket);
        if (this.sockets[name]?.length === 0) delete this.sockets[name];
        return request.onSocket(socket, error);
      });
    } else {
      queued.set(request, { options, context: new AsyncResource('QueuedRequest') });
      (this.requests[name] ??= []).push(request);
    }
  },

  /**
   * @param {Request} request
   * @param {Options} given
   * @param {import('./client_types.js').Created} done
   */
  createSocket(request, given, done) {
    const options = optionsFor(this, request, given);
    const timeout = request.timeout || this.options.timeout;
    if (timeout) options.timeout = timeout;
    const name = options._agentKey = this.getName(options);
    options.encoding = null;
    if (this.keepAlive) Object.assign(options, { keepAlive: this.keepAlive, keepAliveInitialDelay: this.keepAliveMsecs });

    // createConnection may return the socket, or call back with it, or both.
    let settled = false;
    /** @type {import('./client_types.js').Created} */
    const settle = (error, socket) => {
      if (settled || !(error || socket)) return;
      settled = true;
      if (error || !socket) return done(error);
      enrol(this, socket, name, options);
      return done(null, socket);
    };
    settle(null, this.createConnection(options, settle));
  },

  /**
   * Takes a socket out of use, and out of the idle ones too if it is dead.
   * @param {Socket} socket
   * @param {Options} options
   */
  removeSocket(socket, options) {
    const name = this.getName(options);
    withdraw(this.sockets, name, socket);
    if (!socket.writable) withdraw(this.freeSockets, name, socket);
    fillVacancy(this, name, options);
  },

  /** @param {Socket} socket */
  keepSocketAlive(socket) {
    socket.setKeepAlive?.(true, this.keepAliveMsecs);
    socket.unref?.();
    let timeout = this.options.timeout || 0;
    // Leave before the server does, or a request could cross its closing.
    const hint = /^timeout=(\d+)/.exec(String(socket._httpMessage?.res?.headers['keep-alive']));
    const allowed = hint ? Math.max(Number(hint[1]) * 1000 - this.agentKeepAliveTimeoutBuffer, 0) : Infinity;
    if (allowed > 0) timeout = Math.min(timeout, allowed);
    if (socket.timeout !== timeout) socket.setTimeout?.(timeout);
    return allowed > 0;
  },

  /**
   * @param {Socket} socket
   * @param {Request} request
   */
  reuseSocket(socket, request) {
    socket.removeListener('error', onIdleError);
    request.reusedSocket = true;
    socket.ref?.();
  },

  destroy() {
    for (const socket of [...socketsIn(this.freeSockets), ...socketsIn(this.sockets)]) socket.destroy();
  },
});

// Scripts may replace globalAgent, so requests read it from here each time.
module.exports = { Agent, globalAgent: new Agent({ keepAlive: true, scheduling: 'lifo', timeout: 5000 }) };
