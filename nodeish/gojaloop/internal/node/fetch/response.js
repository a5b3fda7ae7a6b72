// Response.
const { asInterface } = require('../events/webidl.js');
const { extractBody, includeBody } = require('./body.js');
const { Headers, listFrom } = require('./headers.js');
const { byteStringOf, checkCount, dictionaryOf, showAs, textOf, urlOf } = require('./webidl.js');

/** @typedef {import('./body.js').Message & { status: number, statusText: string }} Reply */
/** @typedef {Reply & { type: string, url: string, redirected: boolean }} ResponseState */

const redirectStatuses = [301, 302, 303, 307, 308];
const bodilessStatuses = [101, 103, 204, 205, 304];

/** @param {unknown} value */
const statusOf = (value) => +(/** @type {number} */ (value)) & 0xffff;

/**
 * @param {unknown} content
 * @param {unknown} init
 * @param {string} [contentType] in place of the one that the content implies
 * @returns {ResponseState}
 */
function newState(content, init, contentType) {
  const [body, impliedType] = content === null ? [null, null] : extractBody(content);
  const { headers: fields, status: code = 200, statusText: reason = '' } = dictionaryOf(init, 'Response constructor');
  const headers = listFrom(fields), status = statusOf(code), statusText = byteStringOf(reason);
  if (status < 200 || status > 599) throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
  if (/[^\t -~\x80-\xff]/.test(statusText)) throw new TypeError('Invalid statusText');
  if (body !== null && bodilessStatuses.includes(status)) throw new TypeError(`Response constructor: Invalid response status code ${status}`);
  headers.setDefault('content-type', contentType ?? impliedType);
  return { type: 'default', url: '', redirected: false, status, statusText, headers, body };
}

/** @type {(state: ResponseState) => Response} */
let responseOf;

class Response {
  #state;
  /** @type {InstanceType<typeof Headers> | undefined} */
  #headers;

  static {
    responseOf = (state) => {
      const response = new Response();
      response.#state = state;
      return response;
    };
    includeBody(this, (response) => response.#state);
  }

  /**
   * @param {unknown} [body]
   * @param {unknown} [init]
   */
  constructor(body = null, init = undefined) { this.#state = newState(body, init); }

  static error() {
    const state = newState(null, undefined);
    state.headers.immutable = true;
    return responseOf({ ...state, type: 'error', status: 0 });
  }

  /**
   * @param {unknown} data
   * @param {unknown} [init]
   */
  static json(data, init = undefined) {
    checkCount(arguments.length, 1, 'Response.json');
    const text = JSON.stringify(data);
    if (text === undefined) throw new TypeError('Value is not JSON serializable');
    return responseOf(newState(text, init, 'application/json'));
  }

  /**
   * @param {unknown} url
   * @param {unknown} [status]
   */
  static redirect(url, status = 302) {
    checkCount(arguments.length, 1, 'Response.redirect');
    const location = urlOf(textOf(url)).href, code = statusOf(status);
    if (!redirectStatuses.includes(code)) throw new RangeError(`Invalid status code ${code}`);
    const state = newState(null, { status: code, headers: { location } });
    state.headers.immutable = true;
    return responseOf(state);
  }

  get type() { return this.#state.type; }
  get url() { return this.#state.url; }
  get redirected() { return this.#state.redirected; }
  get status() { return this.#state.status; }
  get ok() { return this.#state.status >= 200 && this.#state.status <= 299; }
  get statusText() { return this.#state.statusText; }
  get headers() { return this.#headers ??= new Headers(this.#state.headers); }

  clone() {
    const state = this.#state;
    if (state.body?.unusable) throw new TypeError('Response.clone: Body has already been consumed.');
    return responseOf({ ...state, headers: state.headers.copy(), body: state.body?.clone() ?? null });
  }
}
asInterface(Response);
for (const name of ['error', 'json', 'redirect']) Object.defineProperty(Response, name, { enumerable: true });
showAs(Response, (response) => Object.fromEntries(
  ['status', 'statusText', 'headers', 'body', 'bodyUsed', 'ok', 'redirected', 'type', 'url'].map((name) => [name, Reflect.get(response, name)])));

module.exports = { Response, bodilessStatuses, redirectStatuses, responseOf };
