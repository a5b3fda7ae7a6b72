// The class URL.
const binding = require('./binding');
const { asInterface } = require('../events/webidl.js');

/** @typedef {import('./binding').Parts} Parts */

const errors = () => require('../errors/index.js');
const params = () => require('./params.js');

const schemesWithOrigin = ['http:', 'https:', 'ws:', 'wss:', 'ftp:'];
const shownFields = /** @type {const} */ (['href', 'origin', 'protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search', 'searchParams', 'hash']);

/** @type {(count: number, input: unknown, base: unknown) => [input: string, base?: string]} */
const textsOf = (count, input, base) => {
  if (count === 0) throw errors().missingArguments('url');
  return [`${input}`, base === undefined ? base : `${base}`];
};

/** @type {(input: string, base?: string) => Parts} */
const parseOrThrow = (input, base) => {
  const parts = binding.parse(input, base);
  // Unlike Node's other errors, this one has no code in its text.
  if (parts === undefined) throw Object.assign(new TypeError('Invalid URL'), { code: 'ERR_INVALID_URL', input }, base === undefined ? {} : { base });
  return parts;
};

class URL {
  #parsed;
  /** @type {InstanceType<typeof import('./params.js').URLSearchParams> | undefined} */
  #params;
  // The query is written anew only when it is read, so that many appends take linear time.
  #paramsChanged = false;

  /**
   * @param {unknown} input
   * @param {unknown} [base]
   */
  constructor(input, base = undefined) {
    const texts = textsOf(arguments.length, input, base);
    this.#parsed = parseOrThrow(texts[0], texts[1]);
  }

  get #parts() {
    if (this.#paramsChanged) {
      this.#paramsChanged = false;
      this.#parsed = binding.change(this.#parsed[0], 'search', params().serialize(params().stateOf(this.#params).pairs)) ?? this.#parsed;
    }
    return this.#parsed;
  }

  /** @type {(field: import('./binding').Field, value: unknown) => void} */
  #change(field, value) {
    const text = `${value}`;
    this.#parsed = binding.change(this.#parts[0], field, text) ?? this.#parsed;
  }

  #refillParams() {
    this.#paramsChanged = false;
    if (this.#params) params().stateOf(this.#params).pairs = params().parsePairs(this.#parsed[7]);
  }

  toString() { return this.#parts[0]; }

  get href() { return this.#parts[0]; }
  set href(value) {
    this.#parsed = parseOrThrow(`${value}`);
    this.#refillParams();
  }

  /** @returns {string} */
  get origin() {
    const [, protocol, , , hostname, port, pathname] = this.#parsed;
    if (schemesWithOrigin.includes(protocol)) return `${protocol}//${hostname}${port && ':'}${port}`;
    const inner = protocol === 'blob:' ? URL.parse(pathname) : null;
    return inner?.protocol === 'http:' || inner?.protocol === 'https:' ? inner.origin : 'null';
  }

  get protocol() { return this.#parsed[1]; }
  set protocol(value) { this.#change('protocol', value); }

  get username() { return this.#parsed[2]; }
  set username(value) { this.#change('username', value); }

  get password() { return this.#parsed[3]; }
  set password(value) { this.#change('password', value); }

  get host() { return this.#parsed[5] === '' ? this.#parsed[4] : `${this.#parsed[4]}:${this.#parsed[5]}`; }
  set host(value) { this.#change('host', value); }

  get hostname() { return this.#parsed[4]; }
  set hostname(value) { this.#change('hostname', value); }

  get port() { return this.#parsed[5]; }
  set port(value) { this.#change('port', value); }

  get pathname() { return this.#parsed[6]; }
  set pathname(value) { this.#change('pathname', value); }

  get search() { return this.#parts[7]; }
  set search(value) {
    this.#change('search', value);
    this.#refillParams();
  }

  get searchParams() {
    if (!this.#params) {
      this.#params = new (params().URLSearchParams)(this.#parsed[7]);
      params().stateOf(this.#params).onChange = () => { this.#paramsChanged = true; };
    }
    return this.#params;
  }

  get hash() { return this.#parsed[8]; }
  set hash(value) { this.#change('hash', value); }

  toJSON() { return this.#parts[0]; }

  /** @type {(depth: number, options: object, inspect: import('./params.js').Inspect) => unknown} */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    if (depth < 0) return this;
    return `${this.constructor.name} ${inspect(Object.fromEntries(shownFields.map((field) => [field, this[field]])), options)}`;
  }

  /** @type {(input: unknown, base?: unknown) => boolean} */
  static canParse(input, base = undefined) { return binding.parse(...textsOf(arguments.length, input, base)) !== undefined; }

  /** @type {(input: unknown, base?: unknown) => URL | null} */
  static parse(input, base = undefined) {
    const parts = binding.parse(...textsOf(arguments.length, input, base));
    return parts ? new URL(parts[0]) : null;
  }

  /** @param {unknown} blob */
  static createObjectURL(blob) { return require('../buffer/blob.js').createObjectURL(blob); }

  /** @param {unknown} url */
  static revokeObjectURL(url) { require('../buffer/blob.js').revokeObjectURL(textsOf(arguments.length, url, undefined)[0]); }
}
asInterface(URL);
for (const name of ['canParse', 'parse', 'createObjectURL', 'revokeObjectURL']) Object.defineProperty(URL, name, { enumerable: true });

module.exports = { URL };
