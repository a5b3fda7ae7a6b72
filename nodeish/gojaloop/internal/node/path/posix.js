// The module path/posix.
const { lazily } = require('../bootstrap/lazily.js');
const { checkString } = require('../errors/checks.js');
const { collapse, route, partsFor } = require('./common.js');

/**
 * Most paths are clean already, and searching them is far quicker than taking them apart.
 * @param {string} path
 */
const isClean = (path) => path !== '' && path[0] !== '.' && !path.includes('/.') && !path.includes('//');

/** @param {string} path */
function tidy(path) {
  const root = path[0] === '/' ? '/' : '';
  return root + collapse(path.split('/'), root === '').join('/') || '.';
}

/** @returns {string} */
function currentFolder() {
  const process = require('../process/index.js');
  const folder = process.cwd();
  return process.platform === 'win32' ? folder.replaceAll('\\', '/').replace(/^[^/]+/, '') : folder;
}

/** @param {string[]} paths */
function resolve(...paths) {
  let whole = '';
  for (let i = paths.length - 1; i >= -1 && whole[0] !== '/'; i--) {
    const path = i < 0 ? currentFolder() : paths[i];
    if (typeof path !== 'string') checkString(path, `paths[${i}]`);
    if (path !== '') whole = whole === '' ? path : `${path}/${whole}`;
  }
  return isClean(whole) && !whole.endsWith('/') ? whole : tidy(whole);
}

/** @param {string} path */
function normalize(path) {
  checkString(path, 'path');
  if (isClean(path)) return path;
  const tidied = tidy(path);
  return path.endsWith('/') && tidied !== '/' ? `${tidied}/` : tidied;
}

/** @param {string} path */
function isAbsolute(path) {
  checkString(path, 'path');
  return path[0] === '/';
}

/** @param {string[]} paths */
function join(...paths) {
  let whole = '';
  for (let i = 0; i < paths.length; i++) {
    const path = paths[i];
    checkString(path, 'path');
    if (path !== '') whole = whole === '' ? path : `${whole}/${path}`;
  }
  return normalize(whole);
}

/** @type {(from: string, to: string) => string} */
const relative = (from, to) => {
  checkString(from, 'from');
  checkString(to, 'to');
  return route(resolve(from).split('/').filter(Boolean), resolve(to).split('/').filter(Boolean), Object.is).names.join('/');
};

/** @param {string} path */
const toNamespacedPath = (path) => path;

const own = {
  resolve, normalize, isAbsolute, join, relative, toNamespacedPath,
  ...partsFor('/', (path) => (path[0] === '/' ? 1 : 0), () => 0),
  sep: '/', delimiter: ':', _makeLong: toNamespacedPath,
};

/** @typedef {typeof own & { posix: Path, win32: Path }} Path */

/** @type {Path} */
const posix = lazily(own, { win32: () => require('./win32.js'), posix: () => posix });

module.exports = posix;
