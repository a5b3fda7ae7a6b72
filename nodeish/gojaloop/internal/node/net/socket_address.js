// net.SocketAddress.
const binding = require('./binding');
const { checkInteger, checkObject, checkString, toPort } = require('../errors/checks.js');
const { errors } = require('./support.js');

/** @typedef {{ address?: string, family?: string, port?: number, flowlabel?: number }} Fields */

class SocketAddress {
  #fields;

  /** @param {Fields} [options] */
  constructor(options = {}) {
    checkObject(options, 'options');
    const { family: given = 'ipv4', port = 0, flowlabel = 0 } = options;
    const family = typeof given === 'string' ? given.toLowerCase() : given;
    if (family !== 'ipv4' && family !== 'ipv6') throw errors().invalidValue('options.family', given);
    const { address = family === 'ipv4' ? '127.0.0.1' : '::' } = options;
    checkString(address, 'options.address');
    const number = toPort(port, 'options.port');
    checkInteger(flowlabel, 'options.flowlabel', 0, 2 ** 32 - 1);
    const parsed = binding.parse(address);
    if (parsed?.[1] !== (family === 'ipv6')) throw errors().codedError(Error, 'ERR_INVALID_ADDRESS', 'Invalid socket address');
    this.#fields = { address: parsed[0], port: number, family, flowlabel: family === 'ipv6' ? flowlabel & 0xfffff : 0 };
  }

  /**
   * @param {unknown} value
   * @returns {value is SocketAddress}
   */
  static isSocketAddress(value) { return typeof value === 'object' && value !== null && #fields in value; }

  /** @param {string} input such as "1.2.3.4:80" or "[::1]:80" */
  static parse(input) {
    checkString(input, 'input');
    try {
      const { hostname, port } = new (require('../url/url.js').URL)(`http://${input}`);
      const isIPv6 = hostname.startsWith('[');
      return new SocketAddress({ address: isIPv6 ? hostname.slice(1, -1) : hostname, port: Number(port), family: isIPv6 ? 'ipv6' : 'ipv4' });
    } catch {
      return undefined;
    }
  }

  get address() { return this.#fields.address; }
  get port() { return this.#fields.port; }
  get family() { return this.#fields.family; }
  get flowlabel() { return this.#fields.flowlabel; }
  toJSON() { return { ...this.#fields }; }

  /** @type {(depth: number, options: object, inspect: (value: unknown, options: object) => string) => unknown} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    return depth < 0 ? this : `SocketAddress ${inspect(this.#fields, options)}`;
  }
}

module.exports = { SocketAddress };
