// What dns and dns/promises both have: the error codes, the order of results, and the queries.
const { checkString } = require('../errors/checks.js');
const { getDefaultResultOrder, setDefaultResultOrder } = require('./lookup.js');
const { types } = require('./records.js');

/** @typedef {import('./client.js').Client} Client */

const codes = 'NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT FILE NOMEM ' +
  'DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED';

/** @type {(options?: object) => Client} */
const newClient = (options) => new (require('./client.js').Client)(options);

/** @type {WeakMap<object, Client>} */
const clients = new WeakMap();

/** @type {Client | undefined} */
let shared;

/** @param {object} self a Resolver, or else the functions of the module are meant */
const clientOf = (self) => clients.get(self) ?? (shared ??= newClient());

/**
 * The module's queries that are under way keep the servers with which they began.
 * @param {unknown} list
 */
function setServers(list) {
  const client = newClient();
  client.setServers(list);
  shared = client;
}

/** @param {unknown} type */
function checkType(type = 'A') {
  checkString(type, 'rrtype');
  if (!Object.hasOwn(types, type)) throw require('../errors/index.js').invalidValue('rrtype', type);
  return type;
}

/** @param {(work: import('./lookup.js').Work<unknown>, callback: unknown) => unknown} start runs a query in the module's manner */
function makeModule(start) {
  /** @type {(plan: (client: Client, name: unknown, option: unknown) => import('./lookup.js').Work<unknown>) => Function} */
  const query = (plan) => /** @type {(this: object, name: unknown, ...rest: unknown[]) => unknown} */ (function (name, ...rest) {
    return start(plan(clientOf(this), name, typeof rest[0] === 'function' ? undefined : rest[0]), rest.at(-1));
  });
  /** @type {Record<string, Function>} */
  const queries = {
    resolve: query((client, name, type) => client.resolve(checkType(type), name, false)),
    reverse: query((client, address) => client.reverse(address)),
  };
  for (const [type, { method }] of Object.entries(types)) {
    queries[`resolve${method}`] = query((client, name, options) => client.resolve(type, name, Boolean(Object(options).ttl)));
  }

  class Resolver {
    /** @param {object} [options] */
    constructor(options) { clients.set(this, newClient(options)); }

    cancel() { clientOf(this).cancel(); }

    getServers() { return clientOf(this).getServers(); }

    /** @param {unknown} list */
    setServers(list) { clientOf(this).setServers(list); }

    /**
     * @param {unknown} ipv4
     * @param {unknown} ipv6
     */
    setLocalAddress(ipv4, ipv6) { clientOf(this).setLocalAddress(ipv4, ipv6); }
  }
  Object.assign(Resolver.prototype, queries);

  return {
    ...Object.fromEntries([...codes.split(' ').map((code) => [code, `E${code}`]), ['EOF', 'EOF']]),
    ...queries, Resolver, getServers: () => (shared ??= newClient()).getServers(), setServers, getDefaultResultOrder, setDefaultResultOrder,
  };
}

module.exports = { makeModule };
