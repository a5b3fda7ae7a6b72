// Request.
const { asInterface } = require('../events/webidl.js');
const { extractBody, includeBody } = require('./body.js');
const { Headers, listFrom } = require('./headers.js');
const { byteStringOf, checkCount, dictionaryOf, isToken, showAs, textOf, urlOf } = require('./webidl.js');

/** @typedef {InstanceType<typeof import('../events/abort.js').AbortSignal>} Signal */
/**
 * @typedef {typeof defaults & import('./body.js').Message & { url: ReturnType<typeof urlOf>, signal: Signal | null, dispatcher?: unknown }} RequestState
 * signal is the one that the script gave, not the one that the Request shows.
 */

const member = 'Request constructor';
const signals = () => require('../events/abort.js');

const defaults = {
  method: 'GET', referrer: 'about:client', referrerPolicy: '', mode: 'cors', credentials: 'same-origin', cache: 'default', redirect: 'follow',
  integrity: '', keepalive: false,
};

const referrerPolicies = [
  'no-referrer', 'no-referrer-when-downgrade', 'same-origin', 'origin', 'strict-origin', 'origin-when-cross-origin',
  'strict-origin-when-cross-origin', 'unsafe-url',
];

/** @type {(...choices: string[]) => (value: unknown) => string} */
const oneOf = (...choices) => (value) => {
  const text = `${value}`;
  if (!choices.includes(text)) throw new TypeError(`${member}: ${text} is not an accepted type. Expected one of ${choices.join(', ')}.`);
  return text;
};

/** @param {unknown} value */
function methodOf(value) {
  const method = byteStringOf(value);
  const upper = method.toUpperCase();
  if (!isToken(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  if (['CONNECT', 'TRACE', 'TRACK'].includes(upper)) throw new TypeError(`'${method}' HTTP method is unsupported.`);
  return ['DELETE', 'GET', 'HEAD', 'OPTIONS', 'POST', 'PUT'].includes(upper) ? upper : method;
}

/** @type {[name: string, convert: (value: unknown) => unknown][]} */
const options = Object.entries({
  body: (/** @type {unknown} */ value) => value,
  cache: oneOf('default', 'no-store', 'reload', 'no-cache', 'force-cache', 'only-if-cached'),
  credentials: oneOf('omit', 'same-origin', 'include'),
  dispatcher: (/** @type {unknown} */ value) => value,
  duplex: oneOf('half'),
  headers: listFrom,
  integrity: textOf,
  keepalive: Boolean,
  method: methodOf,
  mode: oneOf('same-origin', 'no-cors', 'cors'),
  priority: oneOf('high', 'low', 'auto'),
  redirect: oneOf('follow', 'manual', 'error'),
  referrer: (/** @type {unknown} */ value) => textOf(value) && urlOf(textOf(value)).href,
  referrerPolicy: oneOf('', ...referrerPolicies),
  signal(/** @type {unknown} */ value) {
    if (value !== null && !(value instanceof signals().AbortSignal)) throw new TypeError(`${member}: Expected signal to be an instance of AbortSignal.`);
    return value;
  },
  window(/** @type {unknown} */ value) {
    if (value !== null) throw new TypeError("'window' option must be null");
  },
});

/**
 * Returns the options that are present, converted.
 * @param {unknown} init
 * @returns {Partial<Omit<RequestState, 'body'>> & { body?: unknown, duplex?: string }}
 */
function readOptions(init) {
  const given = dictionaryOf(init, member);
  /** @type {Record<string, unknown>} */
  const read = {};
  for (const [name, convert] of options) {
    const value = given[name];
    if (value !== undefined) read[name] = convert(value);
  }
  return read;
}

/**
 * Does the constructor's work, which fetch does too. It takes the body from an input that is a Request.
 * @param {unknown} input
 * @param {unknown} init
 * @returns {RequestState}
 */
function newRequestState(input, init) {
  const parent = findState(input);
  const url = parent?.url ?? urlOf(textOf(input));
  if (url.username || url.password) throw new TypeError(`Request cannot be constructed from a URL that includes credentials: ${input}`);
  const read = readOptions(init);
  const { body = null, duplex, headers = listFrom(parent && new Headers(parent.headers)), ...settings } = read;
  const reset = Object.keys(read).length > 0 ? { referrer: defaults.referrer, referrerPolicy: defaults.referrerPolicy } : {};
  /** @type {RequestState} */
  const state = { ...defaults, signal: null, ...parent, ...reset, ...settings, url, headers, body: null };

  if (state.cache === 'only-if-cached' && state.mode !== 'same-origin') throw new TypeError("'only-if-cached' can be set only with 'same-origin' mode");
  if (state.mode === 'no-cors' && !['GET', 'HEAD', 'POST'].includes(state.method)) throw new TypeError(`'${state.method}' is unsupported in no-cors mode.`);
  if ((body !== null || parent?.body) && (state.method === 'GET' || state.method === 'HEAD')) throw new TypeError('Request with GET/HEAD method cannot have body.');
  if (body !== null) {
    const [extracted, type] = extractBody(body);
    if (extracted.source === null && state.keepalive) throw new TypeError('keepalive');
    if (extracted.source === null && duplex === undefined) throw new TypeError('RequestInit: duplex option is required when sending a body.');
    headers.setDefault('content-type', type);
    state.body = extracted;
  } else if (parent?.body) {
    if (parent.body.unusable) throw new TypeError('Cannot construct a Request with a Request object that has already been used.');
    state.body = parent.body.take();
  }
  return state;
}

/** @type {(value: unknown) => RequestState | undefined} */
let findState;

class Request {
  #state;
  /** @type {InstanceType<typeof Headers> | undefined} */
  #headers;
  /** @type {Signal | undefined} */
  #signal;

  static {
    findState = (value) => (typeof value === 'object' && value !== null && #state in value ? value.#state : undefined);
    includeBody(this, (request) => request.#state);
  }

  /**
   * @param {unknown} input
   * @param {unknown} [init]
   */
  constructor(input, init = undefined) {
    checkCount(arguments.length, 1, member);
    this.#state = newRequestState(input, init);
  }

  get method() { return this.#state.method; }
  get url() { return this.#state.url.href; }
  get headers() { return this.#headers ??= new Headers(this.#state.headers); }
  get destination() { return ''; }
  get referrer() { return this.#state.referrer; }
  get referrerPolicy() { return this.#state.referrerPolicy; }
  get mode() { return this.#state.mode; }
  get credentials() { return this.#state.credentials; }
  get cache() { return this.#state.cache; }
  get redirect() { return this.#state.redirect; }
  get integrity() { return this.#state.integrity; }
  get keepalive() { return this.#state.keepalive; }
  get isReloadNavigation() { return false; }
  get isHistoryNavigation() { return false; }
  get duplex() { return 'half'; }

  // Made late, since a signal keeps those that follow it.
  get signal() { return this.#signal ??= signals().AbortSignal.any(this.#state.signal ? [this.#state.signal] : []); }

  clone() {
    const state = this.#state;
    if (state.body?.unusable) throw new TypeError('unusable');
    const request = new Request(state.url);
    request.#state = { ...state, headers: state.headers.copy(), body: state.body?.clone() ?? null };
    return request;
  }
}
asInterface(Request);
showAs(Request, (request) => Object.fromEntries([
  'method', 'url', 'headers', 'destination', 'referrer', 'referrerPolicy', 'mode', 'credentials', 'cache', 'redirect', 'integrity', 'keepalive',
  'isReloadNavigation', 'isHistoryNavigation', 'signal',
].map((name) => [name, Reflect.get(request, name)])));

module.exports = { Request, newRequestState, referrerPolicies };
