// Headers. As in Node, no name is forbidden, and only what fetch returns is immutable.
const { asInterface } = require('../events/webidl.js');
const { byteStringOf, checkCount, isToken, iterateAs, showAs } = require('./webidl.js');

/** The fields behind a Headers. Its methods take valid names and values; a key is a name in lower case. */
class HeaderList {
  /** @type {Map<string, { name: string, values: string[] }>} */
  #fields = new Map();
  /** @type {[string, string][] | null} */
  #sorted = null;
  immutable = false;

  /** @param {string} key */
  has(key) { return this.#fields.has(key); }

  /** @param {string} key */
  all(key) { return this.#fields.get(key)?.values ?? []; }

  /** @param {string} key */
  get(key) { return this.#fields.get(key)?.values.join(key === 'cookie' ? '; ' : ', ') ?? null; }

  /** @type {(name: string, value: string) => void} */
  append(name, value) {
    const field = this.#fields.get(name.toLowerCase());
    if (field === undefined) return this.set(name, value);
    field.values.push(value);
    this.#sorted = null;
  }

  /** @type {(name: string, value: string) => void} */
  set(name, value) {
    this.#fields.set(name.toLowerCase(), { name, values: [value] });
    this.#sorted = null;
  }

  /** @type {(key: string, value: string | null) => void} */
  setDefault(key, value) {
    if (value !== null && !this.has(key)) this.set(key, value);
  }

  /** @param {string} key */
  delete(key) {
    this.#fields.delete(key);
    this.#sorted = null;
  }

  copy() {
    const list = new HeaderList();
    this.#fields.forEach(({ name, values }, key) => list.#fields.set(key, { name, values: values.slice() }));
    list.immutable = this.immutable;
    return list;
  }

  /** Returns the fields with their names as they were spelled. */
  toObject() { return Object.fromEntries(Array.from(this.#fields, ([key, { name }]) => [name, this.get(key) ?? ''])); }

  /** What iteration yields: one pair for each name, but one for each cookie that is set. */
  get sorted() {
    return this.#sorted ??= [...this.#fields.keys()].sort().flatMap((key) =>
      (key === 'set-cookie' ? this.all(key) : [this.get(key)]).map((value) => /** @type {[string, string]} */ ([key, value])));
  }
}

/** @type {(name: unknown, method: string) => string} */
function nameOf(name, method) {
  const text = `${name}`;
  if (!isToken(text)) throw new TypeError(`Headers.${method}: "${byteStringOf(text)}" is an invalid header name.`);
  return text;
}

/** @param {string} character */
const isSpace = (character) => character === ' ' || character === '\t' || character === '\r' || character === '\n';

/** @type {(value: unknown, method: string) => string} */
function valueOf(value, method) {
  const whole = byteStringOf(value);
  let start = 0, end = whole.length;
  while (isSpace(whole[start])) start++;
  while (end > start && isSpace(whole[end - 1])) end--;
  const text = whole.slice(start, end);
  if (/[\0\r\n]/.test(text)) throw new TypeError(`Headers.${method}: "${text}" is an invalid header value.`);
  return text;
}

/** @type {(value: unknown) => value is Iterable<unknown>} */
const isSequence = (value) => Object(value) === value && typeof Object(value)[Symbol.iterator] === 'function';

/**
 * Reads another Headers, a sequence of pairs, or a record.
 * @param {unknown} init
 */
function listFrom(init) {
  const list = new HeaderList();
  if (init === undefined) return list;
  if (Object(init) !== init) throw new TypeError('Headers constructor: init must be a sequence of pairs or a record.');
  const source = Object(init);
  const other = findList(source);
  if (other && source[Symbol.iterator] === Reflect.get(Headers.prototype, 'entries')) return Object.assign(other.copy(), { immutable: false });
  if (isSequence(init)) {
    for (const pair of init) {
      const items = isSequence(pair) ? [...pair] : [];
      if (items.length !== 2) throw new TypeError(`Headers constructor: expected name/value pair to be length 2, found ${items.length}.`);
      list.append(nameOf(items[0], 'append'), valueOf(items[1], 'append'));
    }
    return list;
  }
  for (const key of Reflect.ownKeys(source)) {
    if (Reflect.getOwnPropertyDescriptor(source, key)?.enumerable) list.append(nameOf(key, 'append'), valueOf(source[key], 'append'));
  }
  return list;
}

/** @type {(value: object) => HeaderList | undefined} */
let findList;

class Headers {
  #list;

  static {
    findList = (value) => (#list in value ? value.#list : undefined);
    iterateAs(this, (headers) => headers.#list.sorted);
    showAs(this, (headers) => headers.#list.toObject());
  }

  /** @param {unknown} [init] or, from the other classes, the list to show */
  constructor(init = undefined) { this.#list = init instanceof HeaderList ? init : listFrom(init); }

  #mutableList() {
    if (this.#list.immutable) throw new TypeError('immutable');
    return this.#list;
  }

  /** @type {(name: unknown, value: unknown) => void} */
  append(name, value) {
    checkCount(arguments.length, 2, 'Headers.append');
    this.#mutableList().append(nameOf(name, 'append'), valueOf(value, 'append'));
  }

  /** @param {unknown} name */
  delete(name) {
    checkCount(arguments.length, 1, 'Headers.delete');
    this.#mutableList().delete(nameOf(name, 'delete').toLowerCase());
  }

  /** @param {unknown} name */
  get(name) {
    checkCount(arguments.length, 1, 'Headers.get');
    return this.#list.get(nameOf(name, 'get').toLowerCase());
  }

  /** @param {unknown} name */
  has(name) {
    checkCount(arguments.length, 1, 'Headers.has');
    return this.#list.has(nameOf(name, 'has').toLowerCase());
  }

  /** @type {(name: unknown, value: unknown) => void} */
  set(name, value) {
    checkCount(arguments.length, 2, 'Headers.set');
    this.#mutableList().set(nameOf(name, 'set'), valueOf(value, 'set'));
  }

  getSetCookie() { return this.#list.all('set-cookie').slice(); }
}
asInterface(Headers);

module.exports = { HeaderList, Headers, listFrom };
