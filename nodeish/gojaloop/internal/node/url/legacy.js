// The part of the module url that is older than the web's URL.
const binding = require('./binding');
const { checkObject, checkString } = require('../errors/checks.js');
const { readInto, write } = require('./legacy_parts.js');
const { URL } = require('./url.js');

/** @typedef {import('./legacy_parts.js').Fields} Fields */
/**
 * @typedef {{
 *   parse(url: string, parseQueryString?: boolean, slashesDenoteHost?: boolean): Parsed, format(): string,
 *   resolve(relative: string | Parsed): string, resolveObject(relative: string | Parsed): Parsed,
 * }} Methods
 */
/** @typedef {Fields & Methods} Parsed */

/** @this {Fields} */
function construct() {
  Object.assign(this, {
    protocol: null, slashes: null, auth: null, host: null, port: null, hostname: null, hash: null, search: null, query: null, pathname: null, path: null, href: null,
  });
}

const Url = /** @type {{ new (): Parsed, prototype: Parsed }} */ (/** @type {unknown} */ (Object.defineProperty(construct, 'name', { value: 'Url' })));

/** @type {(url: string | Parsed, parseQueryString?: boolean, slashesDenoteHost?: boolean) => Parsed} */
const read = (url, parseQueryString, slashesDenoteHost) => (url instanceof Url ? url : new Url().parse(/** @type {string} */ (url), parseQueryString, slashesDenoteHost));

/**
 * Is url.format, but adds no slashes to a file URL that has none.
 * @param {Parsed} url
 */
const textOf = (url) => (url.slashes || url.host ? url.format() : url.format().replace(/^file:\/\//, 'file:'));

/** @type {(base: Parsed, relative: string | Parsed) => string} */
const combine = (base, relative) => require('./legacy_resolve.js').combine(textOf(base), textOf(read(relative, false, true)));

/** @type {Methods & ThisType<Parsed>} */
const methods = {
  parse(url, parseQueryString, slashesDenoteHost) {
    checkString(url, 'url');
    readInto(this, url, parseQueryString, slashesDenoteHost);
    this.href = this.format();
    return this;
  },

  format() { return write(this); },

  resolve(relative) {
    const href = combine(this, relative);
    // Parsing adds the path that a bare host lacks, but would take a path's start for a host if there is none.
    return this.slashes || href.startsWith('file:') ? read(href, false, true).format() : href;
  },

  resolveObject(relative) { return read(combine(this, relative), false, true); },
};
Object.assign(Url.prototype, methods);

/** @type {typeof read} */
const parse = function parse(url, parseQueryString, slashesDenoteHost) {
  require('../buffer/deprecations.js').warnOnce('DEP0169', '`url.parse()` behavior is not standardized and prone to errors that have security implications. '
    + 'Use the WHATWG URL API instead. CVEs are not issued for `url.parse()` vulnerabilities.');
  return read(url, parseQueryString, slashesDenoteHost);
};

/** @type {(from: string | Parsed, to: string | Parsed) => string} */
const resolve = (from, to) => parse(from, false, true).resolve(to);

/** @type {(from: string | Parsed, to: string | Parsed) => string | Parsed} */
const resolveObject = (from, to) => (from ? parse(from, false, true).resolveObject(to) : to);

/** @typedef {{ auth?: unknown, fragment?: unknown, search?: unknown, unicode?: unknown }} FormatOptions */

/** @type {(url: InstanceType<typeof URL>, options?: FormatOptions) => string} */
const formatStandard = (url, options) => {
  if (options) checkObject(options, 'options');
  const copy = new URL(url.href);
  if (!(options?.auth ?? true)) copy.username = copy.password = '';
  if (!(options?.fragment ?? true)) copy.hash = '';
  if (!(options?.search ?? true)) copy.search = '';
  const { href, hostname, protocol, username, password } = copy;
  if (!options?.unicode || hostname === '') return href;
  const start = username || password ? href.indexOf('@') + 1 : protocol.length + 2;
  return href.slice(0, start) + binding.nameToUnicode(hostname) + href.slice(start + hostname.length);
};

/** @type {(urlObject: string | InstanceType<typeof URL> | Partial<Fields>, options?: FormatOptions) => string} */
const format = (urlObject, options) => {
  if (typeof urlObject === 'string') return read(urlObject).format();
  if (typeof urlObject !== 'object' || urlObject === null) throw require('../errors/index.js').invalidType('urlObject', ['Object', 'string'], urlObject);
  return urlObject instanceof URL ? formatStandard(urlObject, options) : Url.prototype.format.call(urlObject);
};

module.exports = { Url, parse, resolve, resolveObject, format };
