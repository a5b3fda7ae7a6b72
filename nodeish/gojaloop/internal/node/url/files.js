// Between paths and file URLs.
const binding = require('./binding');
const { checkString } = require('../errors/checks.js');
const native = require('../path/index.js');
const { URL } = require('./url.js');

/** @typedef {{ windows?: boolean } | null} Options */
/** @typedef {Pick<InstanceType<typeof URL>, 'href' | 'protocol' | 'hostname' | 'pathname'>} Location */

const errors = () => require('../errors/index.js');

/** @param {Options} [options] */
const isForWindows = (options) => options?.windows ?? native.sep === '\\';

/**
 * Takes the URLs of other implementations too, but not what url.parse returns.
 * @type {(value: unknown) => value is Location}
 */
const isURL = (value) => {
  const url = /** @type {{ href?: unknown, protocol?: unknown, auth?: unknown, path?: unknown } | undefined} */ (value);
  return Boolean(url?.href && url.protocol && url.auth === undefined && url.path === undefined);
};

/** @param {unknown} path */
function fileURLOf(path) {
  const url = typeof path === 'string' ? new URL(path) : path;
  if (!isURL(url)) throw errors().invalidType('path', ['string', 'URL'], path);
  if (url.protocol !== 'file:') throw errors().codedError(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  return url;
}

/** @type {(url: Location, reason: string) => Error} */
const invalidPath = (url, reason) => errors().codedError(TypeError, 'ERR_INVALID_FILE_URL_PATH', `File URL path ${reason}`, { input: url });

/**
 * Returns the path with its percent escapes still in it.
 * @type {(url: Location, windows: boolean) => string}
 */
const escapedPath = (url, windows) => {
  const { hostname, pathname } = url;
  if (!windows) {
    if (hostname === '') return pathname;
    throw errors().codedError(TypeError, 'ERR_INVALID_FILE_URL_HOST', `File URL host must be "localhost" or empty on ${require('../process/index.js').platform}`);
  }
  const path = pathname.replaceAll('/', '\\');
  if (hostname !== '') return `\\\\${binding.nameToUnicode(hostname)}${path}`;
  if (!/^\\([a-z]|%[4-7][\da-f])(:|%3a)/i.test(path)) throw invalidPath(url, 'must be absolute');
  return path.slice(1);
};

/** @type {(path: unknown, options?: Options) => string} */
const fileURLToPath = (path, options = undefined) => {
  const url = fileURLOf(path);
  const windows = isForWindows(options);
  if (windows && /%2f|%5c/i.test(url.pathname)) throw invalidPath(url, 'must not include encoded \\ or / characters');
  const escaped = escapedPath(url, windows);
  if (/%2f/i.test(escaped)) throw invalidPath(url, 'must not include encoded / characters');
  return decodeURIComponent(escaped);
};

/** @type {(path: unknown, options?: Options) => Uint8Array} */
const fileURLToPathBuffer = (path, options = undefined) =>
  require('../buffer/index.js').Buffer.from(binding.unescape(escapedPath(fileURLOf(path), isForWindows(options))));

/** @param {string} path with forward slashes */
const escapePath = (path) => encodeURI(path.toWellFormed()).replaceAll('#', '%23').replaceAll('?', '%3F').replaceAll('~', '%7E');

/** @param {string} path */
function shareToURL(path) {
  const rest = path.slice(path.startsWith('\\\\?\\UNC\\') ? 8 : 2);
  const end = rest.indexOf('\\');
  if (end <= 0) throw errors().invalidValue('path', path, end < 0 ? 'Missing UNC resource path' : 'Empty UNC servername');
  const url = new URL(`file://${escapePath(rest.slice(end).replaceAll('\\', '/'))}`);
  url.hostname = rest.slice(0, end);
  return url;
}

/** @type {(path: string, options?: Options) => InstanceType<typeof URL>} */
const pathToFileURL = (path, options = undefined) => {
  checkString(path, 'path');
  const windows = isForWindows(options);
  if (windows && path.startsWith('\\\\')) return shareToURL(path);
  const { resolve, sep } = windows ? native.win32 : native.posix;
  let resolved = resolve(path);
  if ((path.endsWith('/') || path.endsWith(sep)) && !resolved.endsWith(sep)) resolved += sep;
  if (resolved.startsWith('\\\\')) return shareToURL(resolved);
  return new URL(`file://${resolved[0] === sep ? '' : '/'}${escapePath(resolved.replaceAll(sep, '/'))}`);
};

module.exports = { isURL, fileURLToPath, fileURLToPathBuffer, pathToFileURL };
