// How url.parse takes a URL apart, and url.format puts one together.
const binding = require('./binding');

/**
 * @typedef {Record<'protocol' | 'auth' | 'host' | 'port' | 'hostname' | 'hash' | 'search' | 'pathname' | 'path' | 'href', string | null>
 *   & { slashes: boolean | null, query: string | object | null }} Fields
 */

const errors = () => require('../errors/index.js');

/** @param {string | null} protocol */
const needsSlashes = (protocol) => ['http:', 'https:', 'ftp:', 'gopher:', 'file:', 'ws:', 'wss:'].includes(`${protocol}`);

/** @param {string} character */
const isBlank = (character) => character <= ' ' || character === '\u00a0' || character === '\ufeff';

/** @param {string} text */
function trim(text) {
  let [start, end] = [0, text.length];
  while (start < end && isBlank(text[start])) start++;
  while (start < end && isBlank(text[end - 1])) end--;
  return text.slice(start, end);
}

/**
 * Cuts text before the first match.
 * @type {(text: string, pattern: RegExp) => [string, string]}
 */
const cut = (text, pattern) => {
  const at = text.search(pattern);
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at)];
};

/** @param {string} hostname */
const isBracketed = (hostname) => hostname[0] === '[' && hostname.endsWith(']');

/** @type {(name: string, input: string) => string} */
const checkedHostname = (name, input) => {
  if (name.includes(':') && !isBracketed(name)) throw errors().invalidValue('url', input, 'Invalid port in url');
  if (name === '' || name.length > 255) return '';
  const lower = name.toLowerCase();
  const ascii = !isBracketed(name) && /[\u0080-\uffff]|xn--/.test(lower) ? binding.nameToASCII(lower) : lower;
  // The mapping can bring in a character that would end the host in the next parser's eyes.
  if (ascii === '' || ascii.includes('\0') || /[\t\n\r #%/:<>?@[\\\]^|]/.test(isBracketed(name) ? ascii.replace(/[:[\]]/g, '') : ascii)) {
    throw errors().codedError(TypeError, 'ERR_INVALID_URL', 'Invalid URL', { input });
  }
  return ascii;
};

/**
 * Fills in the fields before the path, and returns the text after them.
 * @type {(url: Fields, text: string, input: string) => string}
 */
const readAuthority = (url, text, input) => {
  const [spaced, afterAuthority] = cut(text, /[/?#]/);
  const authority = spaced.replace(/[\t\n\r]/g, '');
  const at = authority.lastIndexOf('@');
  if (at >= 0) url.auth = decodeURIComponent(authority.slice(0, at));
  const [host, stray] = cut(authority.slice(at + 1), /[ "%';<>\\^`{|}]/);
  const [name, colonAndPort] = cut(host, /:\d*$/);
  const hostname = checkedHostname(name, input);
  url.port = colonAndPort.slice(1) || null;
  url.host = url.port ? `${hostname}:${url.port}` : hostname;
  url.hostname = isBracketed(hostname) ? hostname.slice(1, -1) : hostname;
  const rest = stray + afterAuthority;
  return isBracketed(hostname) && rest[0] !== '/' ? `/${rest}` : rest;
};

/** @param {string} text */
const escapeUnsafe = (text) => text.replace(/[\t\n\r "'<>\\^`{|}]/g, (character) => (character === "'" ? '%27' : encodeURIComponent(character)));

/** @type {(url: Fields, input: string, parsesQuery: unknown, slashesDenoteHost: unknown) => void} */
const readInto = (url, input, parsesQuery, slashesDenoteHost) => {
  const [front, back] = cut(trim(input), /[?#]/);
  let rest = front.replaceAll('\\', '/') + back;
  // A plain path, as a server gets it, stays as it is.
  if (slashesDenoteHost || front.includes('@') || !/^\/\/?(?!\/)[^\s#]*$/.test(rest)) {
    url.protocol = /^[a-z\d.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? null;
    rest = rest.slice(url.protocol?.length);
    if (url.protocol !== 'javascript:') {
      if (rest.startsWith('//') && (slashesDenoteHost || url.protocol || /^\/\/[^@/]+@[^@/]/.test(rest))) [url.slashes, rest] = [true, rest.slice(2)];
      if (url.slashes || (url.protocol && !needsSlashes(url.protocol))) rest = readAuthority(url, rest, input);
      rest = escapeUnsafe(rest);
    }
  }
  const [path, hash] = cut(rest, /#/);
  const [pathname, search] = cut(path, /\?/);
  url.hash = hash || null;
  url.search = search || null;
  if (parsesQuery) url.query = require('../querystring/index.js').parse(search.slice(1));
  else if (search) url.query = search.slice(1);
  url.pathname = pathname || (url.hostname && needsSlashes(url.protocol) ? '/' : null);
  url.path = `${url.pathname ?? ''}${search}` || null;
};

/** @type {(mark: string, text: string) => string} */
const marked = (mark, text) => (text === '' || text[0] === mark ? text : mark + text);

/** @param {Partial<Fields>} url */
function authorityOf({ auth, host, hostname, port }) {
  const bracketed = hostname?.includes(':') && !isBracketed(hostname) ? `[${hostname}]` : hostname;
  const place = host || (hostname ? `${bracketed}${port ? `:${port}` : ''}` : '');
  return auth && place ? `${require('../querystring/index.js').escape(auth).replaceAll('%3A', ':')}@${place}` : place;
}

/** @param {Partial<Fields>} url */
function write(url) {
  const protocol = !url.protocol || url.protocol.endsWith(':') ? url.protocol || '' : `${url.protocol}:`;
  const authority = authorityOf(url);
  const pathname = (url.pathname || '').replaceAll('#', '%23').replaceAll('?', '%3F');
  const search = url.search || (typeof url.query === 'object' && url.query !== null ? require('../querystring/index.js').stringify(url.query) : '');
  const end = marked('?', search.replaceAll('#', '%23')) + marked('#', url.hash || '');
  if (url.slashes || (authority && needsSlashes(protocol))) return `${protocol}//${authority}${marked('/', pathname)}${end}`;
  return `${protocol}${protocol === 'file:' ? '//' : authority}${pathname}${end}`;
}

module.exports = { needsSlashes, readInto, write };
