// url.resolve: section 5 of RFC 3986, with Node's departures from it.
const { needsSlashes } = require('./legacy_parts.js');

/** @param {string} href */
function split(href) {
  const [, scheme = '', authority = '', path, query = '', fragment = ''] = /^([a-z\d.+-]+:)?(\/\/[^/?#]*)?([^?#]*)(\?[^#]*)?(#[^]*)?$/i.exec(href) ?? [];
  return { scheme, authority, path, query, fragment };
}

/** @type {(path: string, mayClimb: boolean) => string} */
const removeDots = (path, mayClimb) => {
  const root = path[0] === '/' ? '/' : '';
  const names = path.slice(root.length).split('/');
  const kept = [];
  for (const name of names) {
    if (name === '.') continue;
    if (name !== '..') kept.push(name);
    else if (kept.length > 0 && kept.at(-1) !== '..') kept.pop();
    else if (mayClimb && !root) kept.push(name);
  }
  if (names.at(-1) === '.' || names.at(-1) === '..') kept.push('');
  return root + kept.join('/');
};

/**
 * Both URLs are as url.format writes them.
 * @type {(from: string, to: string) => string}
 */
const combine = (from, to) => {
  const base = split(from);
  const { scheme, authority, path, query, fragment } = split(to);
  if (scheme === '' && authority !== '') return base.scheme + to;
  if (scheme !== '' && scheme !== base.scheme) {
    if (authority.length > 2 || scheme === 'file:' || !needsSlashes(scheme)) return to;
    return `${scheme}//${path.replace(/^\/+/, '') || '/'}${query}${fragment}`; // the first name is taken for the host
  }
  if (authority !== '') {
    const keepsUser = base.authority.endsWith(`@${authority.slice(2)}`);
    return scheme + (keepsUser ? base.authority : authority) + removeDots(path, false) + query + fragment;
  }
  const start = base.scheme + base.authority;
  const mayClimb = !base.scheme || needsSlashes(base.scheme);
  if (path === '') return start + (to === '' ? base.path : removeDots(base.path, mayClimb)) + (query || base.query) + fragment;
  const folder = base.path.slice(0, base.path.lastIndexOf('/') + 1) || (base.authority && '/');
  return start + removeDots(path[0] === '/' ? path : folder + path, mayClimb) + query + fragment;
};

module.exports = { combine };
