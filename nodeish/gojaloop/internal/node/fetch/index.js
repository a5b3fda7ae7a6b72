// The global fetch: it picks the scheme, follows redirects, and turns failures into the standard's errors.
const { Body, coreOf, ignore } = require('./body.js');
const { newRequestState } = require('./request.js');
const { redirectStatuses, responseOf } = require('./response.js');
const { checkCount, withoutFragment } = require('./webidl.js');

/** @typedef {import('./request.js').RequestState} RequestState */
/** @typedef {import('./response.js').ResponseState} ResponseState */

/** Lets an abort reach whatever step a fetch is at. */
class Progress {
  aborted = false;
  /** @type {(reason: unknown) => void} */
  stop = ignore;
}

/**
 * @param {RequestState} request which each redirect changes
 * @param {Progress} progress
 * @returns {Promise<ResponseState>}
 */
async function follow(request, progress) {
  const { origin, protocol } = request.url;
  if (protocol !== 'http:' && protocol !== 'https:') {
    request.body?.abandon(undefined);
    return { ...require('./schemes.js').answerLocally(request), type: 'basic', url: withoutFragment(request.url.href), redirected: false };
  }
  let type = 'basic';
  for (let redirects = 0; ; redirects++) {
    const exchange = new (require('./exchange.js').Exchange)(request);
    progress.stop = (reason) => exchange.fail(reason);
    const head = await exchange.head;
    if (progress.aborted) throw request.signal?.reason;
    const isRedirect = redirectStatuses.includes(head.status) && request.redirect !== 'manual';
    if (!isRedirect || (request.redirect === 'follow' && !head.headers.has('location'))) {
      return { ...head, body: exchange.body(head), type, url: withoutFragment(request.url.href), redirected: redirects > 0 };
    }
    exchange.discard();
    require('./redirect.js').redirect(request, head, redirects);
    if (request.url.origin !== origin) type = 'cors';
  }
}

/**
 * @param {RequestState} request
 * @param {Progress} progress
 */
async function respond(request, progress) {
  const response = await follow(request, progress);
  response.headers.immutable = true;
  if (request.integrity !== '') {
    const bytes = await response.body?.read();
    if (bytes === undefined || !require('./integrity.js').matches(bytes, request.integrity)) throw new Error('integrity mismatch');
    response.body = new Body(bytes);
  }
  return response;
}

/**
 * Returns the function that stops listening. It stands alone so that the signal does not keep the response alive.
 * @param {import('./request.js').Signal} signal
 * @param {Progress} progress
 */
function listen(signal, progress) {
  const abort = () => {
    progress.aborted = true;
    progress.stop(signal.reason);
  };
  signal.addEventListener('abort', abort, { once: true });
  return () => signal.removeEventListener('abort', abort);
}

/**
 * @param {number} count of the arguments that fetch was given
 * @param {unknown} input
 * @param {unknown} init
 */
async function run(count, input, init) {
  checkCount(count, 1, 'globalThis.fetch');
  const request = newRequestState(input, init);
  const { signal } = request;
  // Going on without it could bypass a proxy.
  if (request.dispatcher) throw require('../errors/index.js').notImplemented("fetch's option dispatcher");
  const progress = new Progress();
  const release = signal ? listen(signal, progress) : ignore;
  try {
    signal?.throwIfAborted();
    const response = await respond(request, progress);
    signal?.throwIfAborted();
    if (signal && response.body?.source === null) coreOf(response.body.stream).settled.promise.then(release, release);
    else release();
    return responseOf(response);
  } catch (cause) {
    release();
    const error = signal?.aborted ? signal.reason : new TypeError('fetch failed', { cause });
    request.body?.abandon(error);
    throw error;
  }
}

/**
 * As on the web, this is a plain function that returns a promise.
 * @param {unknown} input
 * @param {unknown} [init]
 */
function fetch(input, init = undefined) { return run(arguments.length, input, init); }

module.exports = { fetch };
