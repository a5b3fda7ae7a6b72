// The module path/win32.
const { lazily } = require('../bootstrap/lazily.js');
const { checkString } = require('../errors/checks.js');
const { collapse, route, partsFor } = require('./common.js');

const share = /^[\\/]{2}([^\\/]+)[\\/]+([^\\/]+)/;
const reservedDevice = /^(?:CON|PRN|AUX|NUL|(?:COM|LPT)[1-9¹²³]):/i;

/** @param {string | undefined} character */
const isSeparator = (character) => character === '\\' || character === '/';

/** @param {string} path */
const driveLength = (path) => (path[1] === ':' && /^[a-z]/i.test(path) ? 2 : 0);

/** @param {string} path */
const namesOf = (path) => path.replaceAll('/', '\\').split('\\');

/** @type {(a: string, b: string) => boolean} */
const isSame = (a, b) => a.toLowerCase() === b.toLowerCase();

/** @param {string} path */
function rootLength(path) {
  const length = share.exec(path)?.[0].length ?? driveLength(path);
  return isSeparator(path[length]) ? length + 1 : length;
}

/**
 * The device is a drive, a share, one of the namespaces \\. and \\?, or nothing.
 * @param {string} path
 */
function split(path) {
  const [start, server, name] = share.exec(path) ?? [];
  if (start === undefined) {
    const length = driveLength(path);
    return { device: path.slice(0, length), isRooted: isSeparator(path[length]), rest: path.slice(length) };
  }
  if (server === '.' || server === '?') return { device: `\\\\${server}`, isRooted: true, rest: path.slice(3) };
  return { device: `\\\\${server}\\${name}`, isRooted: true, rest: path.slice(start.length) };
}

/**
 * Windows keeps a current folder for each drive, in variables such as "=C:".
 * @param {string} drive
 * @returns {string}
 */
function currentFolder(drive) {
  const process = require('../process/index.js');
  if (drive === '') return process.cwd();
  const folder = process.env[`=${drive}`] || process.cwd();
  return folder[2] === '\\' && !isSame(folder.slice(0, 2), drive) ? `${drive}\\` : folder;
}

/** @param {string[]} paths */
function resolve(...paths) {
  let device = '';
  let rest = '';
  let isRooted = false;
  for (let i = paths.length - 1; i >= -1 && !(isRooted && device); i--) {
    const path = i < 0 ? currentFolder(device) : paths[i];
    checkString(path, `paths[${i}]`);
    const part = split(path);
    if (part.device && device && !isSame(part.device, device)) continue;
    device ||= part.device;
    if (!isRooted) [rest, isRooted] = [`${part.rest}\\${rest}`, part.isRooted];
  }
  return device + (isRooted ? '\\' : '') + collapse(namesOf(rest), !isRooted).join('\\') || '.';
}

/** @param {string} path */
function normalize(path) {
  checkString(path, 'path');
  let { device, isRooted, rest } = split(path);
  const reserved = device === '' || device === '\\\\?' || device === '\\\\.' ? reservedDevice.exec(device ? rest.slice(1) : rest)?.[0] : undefined;
  if (reserved) {
    rest = rest.slice(rest.indexOf(':') + 1);
    device = `${device || '.'}\\${reserved}`;
  }
  let tail = collapse(namesOf(rest), !isRooted).join('\\') || (isRooted ? '' : '.');
  if (tail !== '' && isSeparator(path.at(-1))) tail += '\\';
  // A relative path must not come out as one that Windows takes for a drive or a device.
  if (device === '' && !isRooted && (driveLength(tail) > 0 || /:([\\/]|$)/.test(path) || reservedDevice.test(path.replace(/\.$/, ':')))) return `.\\${tail}`;
  return device + (isRooted ? '\\' : '') + tail;
}

/** @param {string} path */
function isAbsolute(path) {
  checkString(path, 'path');
  return isSeparator(path[driveLength(path)]);
}

/** @param {string[]} paths */
function join(...paths) {
  for (const path of paths) checkString(path, 'path');
  const given = paths.filter(Boolean);
  let whole = given.join('\\');
  // Only the first path can name a server.
  if (!/^[\\/]{2}[^\\/]/.test(given[0])) whole = whole.replace(/^[\\/]{2,}/, '\\');
  // What follows a reserved name is not a path, so a ".." there must not take the name away.
  return whole.split('\\').some((name) => reservedDevice.test(name)) ? whole.replaceAll('/', '\\') : normalize(whole);
}

/** @type {(from: string, to: string) => string} */
const relative = (from, to) => {
  checkString(from, 'from');
  checkString(to, 'to');
  const target = resolve(to);
  const [start, end] = [resolve(from), target].map((path) => namesOf(path).filter(Boolean));
  const { shared, names } = route(start, end, isSame);
  return shared === 0 && start.length > 0 && end.length > 0 ? target : names.join('\\');
};

/** @param {string} path */
function toNamespacedPath(path) {
  if (typeof path !== 'string' || path === '') return path;
  const resolved = resolve(path);
  if (resolved.length <= 2) return path;
  if (/^\\\\[^?.]/.test(resolved)) return `\\\\?\\UNC\\${resolved.slice(2)}`;
  return driveLength(resolved) > 0 && resolved[2] === '\\' ? `\\\\?\\${resolved}` : resolved;
}

/** @type {import('./posix.js').Path} */
const win32 = lazily({
  resolve, normalize, isAbsolute, join, relative, toNamespacedPath,
  ...partsFor('\\', rootLength, driveLength),
  sep: '\\', delimiter: ';', _makeLong: toNamespacedPath,
}, { win32: () => win32, posix: () => require('./posix.js') });

module.exports = win32;
