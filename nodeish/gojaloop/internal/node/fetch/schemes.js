// The URLs that need no network: data: and blob:.
const codec = require('../buffer/binding');
const { Body } = require('./body.js');
const { listFrom } = require('./headers.js');
const { parseMediaType } = require('./media_type.js');
const { withoutFragment } = require('./webidl.js');

/** @typedef {import('./request.js').RequestState} RequestState */
/** @typedef {import('./response.js').Reply} Reply */

/** @type {(request: RequestState) => Reply} */
function answerData({ url, method }) {
  const text = withoutFragment(url.href).slice('data:'.length);
  const comma = text.indexOf(',');
  if (comma < 0) throw new Error('failed to fetch the data URL');
  const label = text.slice(0, comma).trim();
  const type = label.replace(/; *base64$/i, '');
  let bytes = new Uint8Array(require('../url/binding').unescape(text.slice(comma + 1)));
  if (type !== label) {
    const decoded = codec.atob(codec.decode(bytes, 0, bytes.length, 'latin1'));
    if (typeof decoded !== 'string') throw new Error('failed to fetch the data URL');
    bytes = new Uint8Array(codec.encode(decoded, 'latin1'));
  }
  const mediaType = parseMediaType(type.startsWith(';') ? `text/plain${type}` : type) ?? 'text/plain;charset=US-ASCII';
  return { status: 200, statusText: 'OK', headers: listFrom({ 'content-type': mediaType }), body: method === 'HEAD' ? null : new Body(bytes) };
}

/** @type {(request: RequestState) => Reply} */
function answerBlob({ url, method, headers }) {
  const blob = require('../buffer/blob.js').resolveObjectURL(url.href);
  if (method !== 'GET') throw new Error('invalid method');
  if (blob === undefined || url.search !== '') throw new Error('no blob has this URL');
  const { size, type } = blob;
  const range = headers.get('range');
  if (range === null) return { status: 200, statusText: 'OK', headers: listFrom({ 'content-length': size, 'content-type': type }), body: new Body(blob) };

  const [, from = '', to = ''] = /^bytes[\t ]*=[\t ]*(\d*)[\t ]*-[\t ]*(\d*)$/.exec(range) ?? [];
  const first = from === '' ? Math.max(size - Number(to), 0) : Number(from);
  const last = from === '' || to === '' ? size - 1 : Math.min(Number(to), size - 1);
  if (first > last) throw new Error('the range is invalid or outside the blob');
  const fields = { 'content-length': last - first + 1, 'content-type': type, 'content-range': `bytes ${first}-${last}/${size}` };
  return { status: 206, statusText: 'Partial Content', headers: listFrom(fields), body: new Body(blob.slice(first, last + 1)) };
}

/** @param {RequestState} request */
function answerLocally(request) {
  if (request.url.protocol === 'data:') return answerData(request);
  if (request.url.protocol === 'blob:') return answerBlob(request);
  throw new Error('unknown scheme');
}

module.exports = { answerLocally };
