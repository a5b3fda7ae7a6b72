// What a redirect does to a request.
const { Buffer } = require('../buffer/buffer.js');
const { URL } = require('../url/url.js');
const { referrerPolicies } = require('./request.js');

const maxRedirects = 20;
const bodyHeaders = ['content-encoding', 'content-language', 'content-length', 'content-location', 'content-type'];
const credentialHeaders = ['authorization', 'cookie', 'proxy-authorization'];

/**
 * Makes request the next one to send, or throws why there is none.
 * @param {import('./request.js').RequestState} request
 * @param {import('./exchange.js').Head} head
 * @param {number} followed how many redirects came before
 */
function redirect(request, { status, headers }, followed) {
  if (request.redirect === 'error') throw new Error('unexpected redirect');
  // Servers send UTF-8 here, and a header's bytes arrive as Latin-1.
  const url = new URL(Buffer.from(headers.get('location') ?? '', 'latin1').toString(), request.url.href);
  if (url.protocol !== 'http:' && url.protocol !== 'https:') throw new Error('URL scheme must be a HTTP(S) scheme');
  if (followed === maxRedirects) throw new Error('redirect count exceeded');
  if (url.username || url.password) throw new Error('a redirect may not include credentials');
  if (status !== 303 && request.body?.source === null) throw new Error('a body from a stream cannot be sent again');

  if (status === 303 ? request.method !== 'GET' && request.method !== 'HEAD' : status < 303 && request.method === 'POST') {
    request.method = 'GET';
    request.body = null;
    for (const name of bodyHeaders) request.headers.delete(name);
  }
  if (url.origin !== request.url.origin) {
    if (request.mode === 'same-origin') throw new Error('request mode cannot be "same-origin"');
    for (const name of credentialHeaders) request.headers.delete(name);
  }
  const policies = headers.get('referrer-policy')?.split(',').map((policy) => policy.trim());
  request.referrerPolicy = policies?.findLast((policy) => referrerPolicies.includes(policy)) ?? request.referrerPolicy;
  request.url = url;
}

module.exports = { redirect };
