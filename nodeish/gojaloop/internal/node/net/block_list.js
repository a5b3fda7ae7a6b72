// net.BlockList. Every rule is a range of 128-bit numbers, in which IPv4 has its mapped place.
const binding = require('./binding');
const { checkInteger, checkString } = require('../errors/checks.js');
const { SocketAddress } = require('./socket_address.js');
const { errors } = require('./support.js');

/** @typedef {string | SocketAddress} Given */

/**
 * @param {Given} given
 * @param {string} name
 * @param {string} family
 */
function pointOf(given, name, family) {
  if (!SocketAddress.isSocketAddress(given)) {
    checkString(given, name);
    checkString(family, 'family');
    given = new SocketAddress({ address: given, family });
  }
  const { address } = given;
  return { address, kind: given.family === 'ipv4' ? 'IPv4' : 'IPv6', number: binding.parse(address)?.[2] ?? 0n };
}

class BlockList {
  /** @type {{ text: string, first: bigint, last: bigint }[]} the newest first */
  #rules = [];

  /** @param {unknown} value */
  static isBlockList(value) { return typeof value === 'object' && value !== null && #rules in value; }

  /** @param {Given} given */
  addAddress(given, family = 'ipv4') {
    const { address, kind, number } = pointOf(given, 'address', family);
    const text = `Address: ${kind} ${address}`;
    if (!this.#rules.some((rule) => rule.text === text)) this.#rules.unshift({ text, first: number, last: number });
  }

  /**
   * @param {Given} start
   * @param {Given} end
   */
  addRange(start, end, family = 'ipv4') {
    const first = pointOf(start, 'start', family);
    const last = pointOf(end, 'end', family);
    if (first.number > last.number) throw errors().invalidValue('start', start, 'must come before end');
    this.#rules.unshift({ text: `Range: ${first.kind} ${first.address}-${last.address}`, first: first.number, last: last.number });
  }

  /**
   * @param {Given} network
   * @param {number} prefix
   */
  addSubnet(network, prefix, family = 'ipv4') {
    const { address, kind, number } = pointOf(network, 'network', family);
    const width = kind === 'IPv4' ? 32 : 128;
    checkInteger(prefix, 'prefix', 0, width);
    const hosts = (1n << BigInt(width - prefix)) - 1n;
    this.#rules.unshift({ text: `Subnet: ${kind} ${address}/${prefix}`, first: number & ~hosts, last: number | hosts });
  }

  /** @param {Given} given */
  check(given, family = 'ipv4') {
    if (!SocketAddress.isSocketAddress(given)) {
      checkString(given, 'address');
      checkString(family, 'family');
      if (!/^ipv[46]$/i.test(family) || binding.parse(given)?.[1] !== family.endsWith('6')) return false;
    }
    const { number } = pointOf(given, 'address', family);
    return this.#rules.some(({ first, last }) => first <= number && number <= last);
  }

  get rules() { return this.#rules.map((rule) => rule.text); }
  toJSON() { return this.rules; }

  /** @param {unknown} data what toJSON returns, or its JSON. What is not a rule is ignored. */
  fromJSON(data) {
    const rules = typeof data === 'string' ? JSON.parse(data) : data;
    if (!Array.isArray(rules) || rules.some((rule) => typeof rule !== 'string')) throw errors().invalidType('data', ['string', 'string[]'], data);
    for (const rule of rules) {
      const [, form, family, address, second] = /^(Address|Range|Subnet): (IPv[46]) ([\da-fA-F:.]+)(?:[-/]([\da-fA-F:.]+))?$/.exec(rule) ?? [];
      if (form === 'Address') this.addAddress(address, family);
      else if (form === 'Range' && second) this.addRange(address, second, family);
      else if (form === 'Subnet' && second) this.addSubnet(address, Number(second), family);
    }
  }

  /** @type {(depth: number, options: object, inspect: (value: unknown, options: object) => string) => unknown} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    return depth < 0 ? this : `BlockList ${inspect({ rules: this.rules }, options)}`;
  }
}

module.exports = { BlockList };
