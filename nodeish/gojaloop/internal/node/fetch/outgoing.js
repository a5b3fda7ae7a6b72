// What fetch asks of the module http for one request.
const { codedError } = require('../errors/index.js');
const { urlOf, withoutFragment } = require('./webidl.js');

/** @typedef {import('./request.js').RequestState} RequestState */

/** The ports of other protocols, which the standard keeps fetch away from. */
const badPorts = new Set([
  1, 7, 9, 11, 13, 15, 17, 19, 20, 21, 22, 23, 25, 37, 42, 43, 53, 69, 77, 79, 87, 95, 101, 102, 103, 104, 109, 110, 111, 113, 115, 117, 119, 123,
  135, 137, 139, 143, 161, 179, 389, 427, 465, 512, 513, 514, 515, 526, 530, 531, 532, 540, 548, 554, 556, 563, 587, 601, 636, 989, 990, 993, 995,
  1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060, 5061, 6000, 6566, 6665, 6666, 6667, 6668, 6669, 6679, 6697, 10080,
]);
const connectionHeaders = ['expect', 'keep-alive', 'transfer-encoding', 'upgrade'];
const conditionalHeaders = ['if-match', 'if-modified-since', 'if-none-match', 'if-range', 'if-unmodified-since'];

const lengthMismatch = () => codedError(Error, 'UND_ERR_REQ_CONTENT_LENGTH_MISMATCH', 'Request body length does not match content-length header');

/** @param {ReturnType<typeof urlOf>} url */
const isTrustworthy = ({ protocol, hostname }) => protocol === 'https:' || /^(127\.[\d.]+|\[::1\]|(.+\.)?localhost\.?)$/.test(hostname);

/**
 * Returns as much of the referrer as its policy lets the server see.
 * @param {RequestState} request
 */
function refererOf({ referrer, referrerPolicy, url }) {
  if (!referrer.startsWith('http')) return null;
  const source = urlOf(referrer);
  const origin = `${source.origin}/`;
  const whole = source.origin + source.pathname + source.search;
  const isSame = source.origin === url.origin;
  const isDowngrade = isTrustworthy(source) && !isTrustworthy(url);
  switch (referrerPolicy) {
    case 'no-referrer': return null;
    case 'unsafe-url': return whole;
    case 'origin': return origin;
    case 'same-origin': return isSame ? whole : null;
    case 'origin-when-cross-origin': return isSame ? whole : origin;
    case 'no-referrer-when-downgrade': return isDowngrade ? null : whole;
    case 'strict-origin': return isDowngrade ? null : origin;
    default: return isDowngrade ? null : isSame ? whole : origin;
  }
}

/** @param {RequestState} request */
function headersOf(request) {
  const { body, cache, url } = request;
  const headers = request.headers.copy();
  const refused = connectionHeaders.find((name) => headers.has(name));
  if (refused) throw codedError(Error, 'UND_ERR_INVALID_ARG', `invalid ${refused} header`);
  headers.delete('host');
  headers.setDefault('accept', '*/*');
  headers.setDefault('accept-language', '*');
  headers.set('sec-fetch-mode', request.mode);
  headers.setDefault('referer', refererOf(request));
  headers.setDefault('user-agent', 'node');
  if (cache === 'no-store' || cache === 'reload' || (cache === 'default' && conditionalHeaders.some((name) => headers.has(name)))) {
    headers.setDefault('pragma', 'no-cache');
    headers.setDefault('cache-control', 'no-cache');
  } else if (cache === 'no-cache') {
    headers.setDefault('cache-control', 'max-age=0');
  }
  if (headers.has('range')) headers.setDefault('accept-encoding', 'identity');
  headers.setDefault('accept-encoding', url.protocol === 'https:' ? 'br, gzip, deflate, zstd' : 'gzip, deflate');

  const declared = headers.get('content-length');
  if (declared !== null && !/^\d+$/.test(declared)) throw codedError(Error, 'UND_ERR_INVALID_ARG', 'invalid content-length header');
  if (body === null) {
    headers.delete('content-length');
  } else if (body.length !== undefined) {
    if (declared !== null && Number(declared) !== body.length) throw lengthMismatch();
    headers.set('content-length', `${body.length}`);
  } else if (declared === null) {
    headers.set('transfer-encoding', 'chunked');
  }
  return headers.toObject();
}

/**
 * Returns the options for http.request.
 * @param {RequestState} request
 */
function optionsOf(request) {
  const { url, method } = request;
  if (badPorts.has(Number(url.port))) throw new Error('bad port');
  return {
    hostname: url.hostname.startsWith('[') ? url.hostname.slice(1, -1) : url.hostname,
    port: url.port === '' ? undefined : Number(url.port),
    path: withoutFragment(url.href).slice(url.origin.length),
    method,
    headers: headersOf(request),
  };
}

module.exports = { lengthMismatch, optionsOf };
