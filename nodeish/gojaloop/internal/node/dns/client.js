// What stands behind a Resolver: its servers, and the queries that are under way.
const { checkArray, checkInteger, checkString } = require('../errors/checks.js');
const { nextTick } = require('../process/index.js');
const binding = require('./binding');
const { types, select } = require('./records.js');

const errors = () => require('../errors/index.js');

/** @typedef {(failure: string | Error | null, answers?: import('./binding').Answer[]) => void} Answered a string is an error's code */

const defaultTimeout = 2000;
const longestTimeout = 2 ** 31 - 1;
const replyCodes = [null, 'EFORMERR', 'ESERVFAIL', 'ENOTFOUND', 'ENOTIMP', 'EREFUSED'];
const worthRetrying = ['ETIMEOUT', 'ECONNREFUSED'];

/**
 * @param {string} code
 * @param {string} syscall
 * @param {string} hostname
 */
const queryError = (code, syscall, hostname) =>
  Object.assign(new Error(`${syscall} ${code}${hostname && ` ${hostname}`}`), { errno: undefined, code, syscall }, hostname ? { hostname } : {});

/** @param {import('./exchange.js').Outcome} outcome */
function failureOf(outcome) {
  if (!Array.isArray(outcome)) return outcome;
  return outcome[0] === 0 && outcome[2] ? null : replyCodes[outcome[0]] ?? 'EBADRESP';
}

/** @param {string} text */
function parseServer(text) {
  const server = binding.parseServer(text);
  if (!server) throw errors().codedError(TypeError, 'ERR_INVALID_IP_ADDRESS', `Invalid IP address: ${text}`);
  return server;
}

class Client {
  /** @type {import('./binding').Server[] | undefined} */
  #servers;
  /** @type {Record<number, string | undefined>} by IP version */
  #local = {};
  /** @type {Set<() => void>} */
  #cancels = new Set();

  /** @param {{ timeout?: unknown, tries?: unknown, maxTimeout?: unknown }} [options] */
  constructor(options) {
    const { timeout = -1, tries = 4, maxTimeout = 0 } = { ...options };
    checkInteger(timeout, 'options.timeout', -1, longestTimeout);
    checkInteger(tries, 'options.tries', 1, 2 ** 31 - 1);
    checkInteger(maxTimeout, 'options.maxTimeout', 0, 2 ** 32 - 1);
    this.timeout = timeout < 0 ? defaultTimeout : Math.max(timeout, 1);
    this.tries = tries;
    this.maxTimeout = Math.min(maxTimeout || longestTimeout, longestTimeout);
  }

  get servers() {
    this.#servers ??= binding.systemServers().map(parseServer);
    return this.#servers;
  }

  getServers() {
    return this.servers.map(([address, port]) => (port === 53 ? address : address.includes(':') ? `[${address}]:${port}` : `${address}:${port}`));
  }

  /** @param {unknown} list */
  setServers(list) {
    checkArray(list, 'servers');
    const servers = list.flatMap((text, i) => {
      checkString(text, `servers[${i}]`);
      return [parseServer(text)];
    });
    if (this.#cancels.size > 0) throw errors().codedError(Error, 'ERR_DNS_SET_SERVERS_FAILED', `Failed to set servers: there are pending queries. [${list}]`);
    this.#servers = servers;
  }

  /**
   * @param {unknown} first
   * @param {unknown} second is of the other IP version
   */
  setLocalAddress(first, second) {
    checkString(first, 'ipv4');
    if (second !== undefined) checkString(second, 'ipv6');
    /** @type {Record<number, string>} */
    const local = {};
    for (const address of second === undefined ? [first] : [first, second]) {
      const version = binding.ipVersion(address);
      if (version === 0 || version in local) throw errors().invalidValue(version === 0 ? 'ipv4' : 'ipv6', address);
      local[version] = address;
    }
    this.#local = local;
  }

  cancel() {
    for (const cancel of this.#cancels) cancel();
  }

  /**
   * Tries the servers in turn, and waits twice as long in each round.
   * @param {string} name
   * @param {string} type
   * @param {Answered} done
   */
  #ask(name, type, done) {
    const message = binding.encodeQuery(name, types[type].number);
    if (!message) return nextTick(done, 'EBADNAME');
    if (/(^|\.)onion\.?$/i.test(name)) return nextTick(done, 'ENOTFOUND'); // RFC 7686
    let servers;
    try {
      ({ servers } = this);
    } catch (denial) {
      return nextTick(done, /** @type {Error} */ (denial));
    }
    if (servers.length === 0) return nextTick(done, 'ENOSERVER');
    let stop = () => {};
    const cancel = () => {
      this.#cancels.delete(cancel);
      stop();
      nextTick(done, 'ECANCELLED');
    };
    /** @param {number} count of the attempts so far */
    const attempt = (count) => {
      const server = servers[count % servers.length];
      const timeout = Math.min(this.timeout * 2 ** Math.floor(count / servers.length), this.maxTimeout);
      stop = require('./exchange.js').exchange(new Uint8Array(message), server, this.#local[binding.ipVersion(server[0])], timeout, (outcome) => {
        const failure = failureOf(outcome);
        // The host may have granted only some of the servers.
        const rounds = failure instanceof Error ? 1 : worthRetrying.includes(String(failure)) ? this.tries : 0;
        if (count + 1 < rounds * servers.length) return attempt(count + 1);
        this.#cancels.delete(cancel);
        return done(failure, (Array.isArray(outcome) && outcome[2]) || []);
      });
    };
    this.#cancels.add(cancel);
    return attempt(0);
  }

  /**
   * @param {string} type
   * @param {unknown} name
   * @param {boolean} withTTL
   * @returns {import('./lookup.js').Work<unknown>}
   */
  resolve(type, name, withTTL) {
    checkString(name, 'name');
    return (done) => this.#ask(name, type, (failure, answers = []) => {
      const records = failure ? [] : select(type, answers, withTTL);
      if (records.length > 0) done(null, type === 'SOA' ? records[0] : records);
      else done(failure instanceof Error ? failure : queryError(failure ?? 'ENODATA', `query${type[0]}${type.slice(1).toLowerCase()}`, name));
    });
  }

  /**
   * @param {unknown} address
   * @returns {import('./lookup.js').Work<unknown>}
   */
  reverse(address) {
    checkString(address, 'name');
    return (done) => {
      const name = binding.reverseName(address);
      if (name === undefined) throw queryError('EINVAL', 'getHostByAddr', address);
      this.#ask(name, 'PTR', (failure, answers = []) => {
        const names = failure ? [] : select('PTR', answers, false);
        if (names.length > 0) done(null, names);
        else done(failure instanceof Error ? failure : queryError(failure ?? 'ENOTFOUND', 'getHostByAddr', address));
      });
    };
  }
}

module.exports = { Client };
