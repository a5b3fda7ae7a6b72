// What paths have in common on all systems.
const { checkObject, checkString } = require('../errors/checks.js');

/** @typedef {{ root: string, dir: string, base: string, ext: string, name: string }} ParsedPath */

/**
 * Drops the empty names and ".", and applies each "..".
 * @param {string[]} names
 * @param {boolean} mayClimb whether a ".." may lead above the start
 */
function collapse(names, mayClimb) {
  const kept = [];
  for (let i = 0; i < names.length; i++) {
    const name = names[i];
    if (name !== '..') {
      if (name !== '' && name !== '.') kept.push(name);
    } else if (kept.length > 0 && kept[kept.length - 1] !== '..') {
      kept.pop();
    } else if (mayClimb) {
      kept.push(name);
    }
  }
  return kept;
}

/**
 * Returns the names that lead from one folder to another, and how many the two share.
 * @param {string[]} from
 * @param {string[]} to
 * @param {(a: string, b: string) => boolean} isSame
 */
function route(from, to, isSame) {
  let shared = 0;
  while (shared < from.length && shared < to.length && isSame(from[shared], to[shared])) shared++;
  return { shared, names: from.slice(shared).fill('..').concat(to.slice(shared)) };
}

/** @param {string} base */
function extensionOf(base) {
  const dot = base.lastIndexOf('.');
  return dot > 0 && base !== '..' ? base.slice(dot) : '';
}

/**
 * Returns the functions that take a path apart, or put it together.
 * @param {'/' | '\\'} sep
 * @param {(path: string) => number} rootLength
 * @param {(path: string) => number} driveLength
 */
function partsFor(sep, rootLength, driveLength) {
  /** @type {(path: string, floor: number) => number} */
  const endOfBase = (path, floor) => {
    let end = path.length;
    while (end > floor && (path[end - 1] === '/' || path[end - 1] === sep)) end--;
    return end;
  };

  /** @type {(path: string, floor: number, end: number) => number} */
  const startOfBase = (path, floor, end) =>
    (end <= floor ? end : Math.max(floor, path.lastIndexOf('/', end - 1) + 1, sep === '/' ? 0 : path.lastIndexOf(sep, end - 1) + 1));

  /** @param {string} path */
  function baseOf(path) {
    checkString(path, 'path');
    const floor = driveLength(path);
    const end = endOfBase(path, floor);
    return path.slice(startOfBase(path, floor, end), end);
  }

  return {
    /** @param {string} path */
    dirname(path) {
      checkString(path, 'path');
      const floor = rootLength(path);
      const start = startOfBase(path, floor, endOfBase(path, floor));
      if (sep === '/' && floor === 1 && start === 2) return '//';
      return path.slice(0, Math.max(start - 1, floor)) || '.';
    },

    /** @type {(path: string, suffix?: string) => string} */
    basename(path, suffix) {
      if (suffix === undefined) return baseOf(path);
      checkString(suffix, 'suffix');
      const base = baseOf(path);
      if (suffix === path) return '';
      return base !== suffix && base.endsWith(suffix) ? base.slice(0, base.length - suffix.length) : base;
    },

    /** @param {string} path */
    extname: (path) => extensionOf(baseOf(path)),

    /** @param {Partial<ParsedPath>} pathObject */
    format(pathObject) {
      checkObject(pathObject, 'pathObject');
      const { root, name, ext } = pathObject;
      const dir = pathObject.dir || root;
      const base = pathObject.base || `${name || ''}${ext && ext[0] !== '.' ? '.' : ''}${ext || ''}`;
      if (!dir) return base;
      return dir === root ? `${dir}${base}` : `${dir}${sep}${base}`;
    },

    /** @type {(path: string) => ParsedPath} */
    parse(path) {
      checkString(path, 'path');
      const floor = rootLength(path);
      const end = endOfBase(path, floor);
      const start = startOfBase(path, floor, end);
      const base = path.slice(start, end);
      const ext = extensionOf(base);
      return { root: path.slice(0, floor), dir: path.slice(0, Math.max(start - 1, floor)), base, ext, name: base.slice(0, base.length - ext.length) };
    },

    /** @type {(path: string, pattern: string) => boolean} */
    matchesGlob(path, pattern) {
      checkString(path, 'path');
      checkString(pattern, 'pattern');
      return require('../fs/pattern.js').matchesGlob(path, pattern, sep !== '/');
    },
  };
}

module.exports = { collapse, route, partsFor };
