// URLSearchParams.
const binding = require('./binding');
const { checkFunction } = require('../errors/checks.js');
const { asInterface } = require('../events/webidl.js');

/** @typedef {[name: string, value: string]} Pair */
/** @typedef {{ pairs: Pair[], onChange?: () => void }} State */
/** @typedef {{ depth?: number | null, breakLength: number, stylize(text: string, style: string): string }} InspectOptions */
/** @typedef {(value: unknown, options: object) => string} Inspect */

const errors = () => require('../errors/index.js');
const custom = Symbol.for('nodejs.util.inspect.custom');

/** @param {unknown} value */
const textOf = (value) => `${value}`.toWellFormed();

/** @param {string} query */
function parsePairs(query) {
  const items = binding.parseForm(query[0] === '?' ? query.slice(1) : query);
  /** @type {Pair[]} */
  const pairs = [];
  for (let i = 0; i < items.length; i += 2) pairs.push([items[i], items[i + 1]]);
  return pairs;
}

/** @param {Pair[]} pairs */
const serialize = (pairs) => pairs.map((pair) => `${binding.escapeForm(pair[0])}=${binding.escapeForm(pair[1])}`).join('&');

/** @type {(pair: unknown) => Pair} */
const toPair = (pair) => {
  const isList = Object(pair) === pair && typeof Reflect.get(Object(pair), Symbol.iterator) === 'function';
  const items = isList ? Array.from(/** @type {Iterable<unknown>} */ (pair), textOf) : [];
  if (items.length !== 2) throw errors().codedError(TypeError, 'ERR_INVALID_TUPLE', 'Each query pair must be an iterable [name, value] tuple');
  return [items[0], items[1]];
};

/** @type {(init: object) => Pair[]} */
const pairsOfObject = (init) => {
  const iterate = Reflect.get(init, Symbol.iterator);
  if (typeof iterate === 'function') return Array.from(/** @type {Iterable<unknown>} */ (init), toPair);
  if (iterate !== undefined && iterate !== null) throw errors().codedError(TypeError, 'ERR_ARG_NOT_ITERABLE', 'Query pairs must be iterable');
  const fields = new Map();
  for (const key of Reflect.ownKeys(init)) {
    if (Reflect.getOwnPropertyDescriptor(init, key)?.enumerable) fields.set(textOf(key), textOf(Reflect.get(init, key)));
  }
  return [...fields];
};

/** @type {(options: InspectOptions, depth: number | null) => object} */
const oneDeeper = (options, depth) => ({ ...options, depth: depth === null ? null : depth - 1 });

class ParamsIterator {
  #state;
  #pick;
  #at = 0;

  /**
   * @param {State} state
   * @param {(pair: Pair) => string | Pair} pick
   */
  constructor(state, pick) {
    this.#state = state;
    this.#pick = pick;
  }

  /** @type {(value: unknown) => void} */
  static #check = (value) => {
    if (typeof value !== 'object' || value === null || !(#at in value)) throw errors().invalidThis('URLSearchParamsIterator');
  };

  next() {
    ParamsIterator.#check(this);
    const { pairs } = this.#state;
    return this.#at < pairs.length ? { value: this.#pick(pairs[this.#at++]), done: false } : { value: undefined, done: true };
  }

  /** @type {(depth: number, options: InspectOptions, inspect: Inspect) => string} */
  [custom](depth, options, inspect) {
    ParamsIterator.#check(this);
    if (depth < 0) return options.stylize('[Object]', 'special');
    const list = inspect(this.#state.pairs.slice(this.#at).map(this.#pick), oneDeeper(options, depth)).slice(1, -1);
    return `URLSearchParams Iterator {${list.includes('\n') ? `\n  ${list.trim()} ` : list || '  '}}`;
  }
}
Object.defineProperty(ParamsIterator, 'name', { value: 'URLSearchParams Iterator' });
asInterface(ParamsIterator);
Object.setPrototypeOf(ParamsIterator.prototype, Object.getPrototypeOf(Object.getPrototypeOf([].values())));
Reflect.deleteProperty(ParamsIterator.prototype, 'constructor');

/** @type {(params: unknown) => State} */
let stateOf;

/** @type {(params: unknown, count: number, names: string[]) => State} */
const begin = (params, count, names) => {
  const state = stateOf(params);
  if (count < names.length) throw errors().missingArguments(...names);
  return state;
};

const [justName, nameAndValue] = [['name'], ['name', 'value']];

/** @type {(name: unknown, value: unknown) => (pair: Pair) => boolean} */
const matching = (name, value) => {
  const wantedName = textOf(name);
  const wantedValue = value === undefined ? undefined : textOf(value);
  return (pair) => pair[0] === wantedName && (wantedValue === undefined || pair[1] === wantedValue);
};

class URLSearchParams {
  /** @type {State} */
  #state;

  static {
    stateOf = (params) => {
      if (typeof params !== 'object' || params === null || !(#state in params)) throw errors().invalidThis('URLSearchParams');
      return params.#state;
    };
  }

  /** @param {unknown} [init] */
  constructor(init = undefined) {
    if (init === undefined || init === null) this.#state = { pairs: [] };
    else this.#state = { pairs: Object(init) === init ? pairsOfObject(init) : parsePairs(`${init}`) };
  }

  get size() { return stateOf(this).pairs.length; }

  /** @type {(name: unknown, value: unknown) => void} */
  append(name, value) {
    const state = begin(this, arguments.length, nameAndValue);
    const pair = /** @type {Pair} */ ([textOf(name), textOf(value)]);
    state.pairs.push(pair);
    state.onChange?.();
  }

  /** @type {(name: unknown, value?: unknown) => void} */
  delete(name, value = undefined) {
    const state = begin(this, arguments.length, justName);
    const matches = matching(name, value);
    state.pairs = state.pairs.filter((pair) => !matches(pair));
    state.onChange?.();
  }

  /** @param {unknown} name */
  get(name) { return begin(this, arguments.length, justName).pairs.find(matching(name, undefined))?.[1] ?? null; }

  /** @param {unknown} name */
  getAll(name) { return begin(this, arguments.length, justName).pairs.filter(matching(name, undefined)).map((pair) => pair[1]); }

  /** @type {(name: unknown, value?: unknown) => boolean} */
  has(name, value = undefined) { return begin(this, arguments.length, justName).pairs.some(matching(name, value)); }

  /** @type {(name: unknown, value: unknown) => void} */
  set(name, value) {
    const state = begin(this, arguments.length, nameAndValue);
    const fresh = /** @type {Pair} */ ([textOf(name), textOf(value)]);
    const first = state.pairs.findIndex((pair) => pair[0] === fresh[0]);
    state.pairs[first < 0 ? state.pairs.length : first] = fresh;
    state.pairs = state.pairs.filter((pair) => pair === fresh || pair[0] !== fresh[0]);
    state.onChange?.();
  }

  sort() {
    const state = stateOf(this);
    state.pairs.sort((a, b) => (a[0] < b[0] ? -1 : Number(a[0] > b[0])));
    state.onChange?.();
  }

  entries() { return new ParamsIterator(stateOf(this), (pair) => [pair[0], pair[1]]); }

  /** @type {(callback: (value: string, name: string, params: URLSearchParams) => void, thisArg?: unknown) => void} */
  forEach(callback, thisArg = undefined) {
    const state = stateOf(this);
    checkFunction(callback, 'callback');
    for (let i = 0; i < state.pairs.length; i++) callback.call(thisArg, state.pairs[i][1], state.pairs[i][0], this);
  }

  keys() { return new ParamsIterator(stateOf(this), (pair) => pair[0]); }

  values() { return new ParamsIterator(stateOf(this), (pair) => pair[1]); }

  toString() { return serialize(stateOf(this).pairs); }

  /** @type {(depth: number, options: InspectOptions, inspect: Inspect) => string} */
  [custom](depth, options, inspect) {
    const { pairs } = stateOf(this);
    if (depth < 0) return options.stylize('[Object]', 'special');
    const { name } = this.constructor;
    if (pairs.length === 0) return `${name} {}`;
    const entries = pairs.map((pair) => pair.map((text) => inspect(text, oneDeeper(options, depth))).join(' => '));
    const line = entries.join(', ');
    return require('../util/text.js').stripVTControlCharacters(line).length > options.breakLength ? `${name} {\n  ${entries.join(',\n  ')} }` : `${name} { ${line} }`;
  }
}
asInterface(URLSearchParams);
Object.defineProperty(URLSearchParams.prototype, Symbol.iterator, { value: URLSearchParams.prototype.entries, writable: true, configurable: true });

module.exports = { URLSearchParams, stateOf, parsePairs, serialize };
