// glob.

const binding = require('./binding');
const { checkObject, checkString } = require('../errors/checks.js');
const { basename, dirname, isAbsolute, join, normalize, resolve, sep } = require('../path/index.js');
const { toPathText } = require('./arguments.js');
const { S_IFMT, S_IFDIR, S_IFLNK } = require('./constants.js');
const { leadsToFolder } = require('./paths.js');
const { anyDepth, parse, matcherOf } = require('./pattern.js');
const { direntOf } = require('./stats.js');
const { errors } = require('./steps.js');

/** @typedef {{ path: string, type: number }} Entry the path is as the pattern has it, and the type that of a mode */
/**
 * @template T
 * @typedef {import('./steps.js').Steps<T>} Steps
 */

const windows = sep === '\\';

/** @type {(given: unknown, name: string) => string[]} */
function toPatterns(given, name) {
  if (typeof given === 'string') return [given];
  if (!Array.isArray(given)) throw errors().invalidType(name, ['string', 'string[]'], given);
  given.forEach((pattern, i) => checkString(pattern, `${name}[${i}]`));
  return given;
}

class Search {
  /** @type {Map<string, Entry[]>} */
  listings = new Map();
  /** @type {Map<string, Entry>} */
  found = new Map();
  /** @type {(entry: Entry) => unknown} */
  excludes = () => false;

  /** @param {string} cwd */
  constructor(cwd) { this.cwd = cwd; }

  /** @param {string} path */
  onDisk(path) { return isAbsolute(path) ? path : join(this.cwd, path); }

  /** @param {Entry} entry */
  toDirent({ path, type }) { return direntOf(basename(this.onDisk(path)), type, dirname(this.onDisk(path))); }

  /**
   * What cannot be read has no entries.
   * @param {string} path
   * @returns {Steps<Entry[]>}
   */
  * list(path) {
    let entries = this.listings.get(path);
    if (entries !== undefined) return entries;
    const prefix = path === '.' ? '' : join(path, sep);
    try {
      const [names, types] = /** @type {import('./binding').Entries} */ (yield (done) => binding.readdir(done, this.onDisk(path), false));
      entries = names.map((name, i) => ({ path: prefix + name, type: types[i] }));
    } catch {
      entries = [];
    }
    this.listings.set(path, entries);
    return entries;
  }

  /**
   * @param {string} path
   * @returns {Steps<number>} 0 for what cannot be found
   */
  * typeOf(path) {
    try {
      const fields = /** @type {number[] | undefined} */ (yield (done) => binding.stat(done, this.onDisk(path), false, false, true));
      return fields ? fields[1] & S_IFMT : 0;
    } catch {
      return 0;
    }
  }

  /**
   * A name that the pattern spells out is not looked at on the way, so it need not be granted.
   * @param {import('./pattern.js').Pattern} pattern
   * @returns {Steps<void>}
   */
  * walk({ root, segments, foldersOnly }) {
    const unknown = -1;
    /** @type {[Entry, number][]} each with the index of the segment that comes next */
    const queue = [[{ path: normalize(root), type: S_IFDIR }, 0]];
    const seen = new Set();
    for (const [entry, index] of queue) {
      const segment = segments[index];
      const key = `${index} ${entry.path}`;
      if (seen.has(key)) continue;
      seen.add(key);
      if (segment === undefined) {
        if (entry.type === unknown) entry.type = yield* this.typeOf(entry.path);
        const isWanted = !foldersOnly || entry.type === S_IFDIR || (entry.type === S_IFLNK && (yield* leadsToFolder(this.onDisk(entry.path))));
        if (entry.type !== 0 && isWanted && !this.excludes(entry)) this.found.set(entry.path, entry);
        continue;
      }
      if (entry.type !== S_IFDIR && entry.type !== S_IFLNK && entry.type !== unknown) continue;
      if (entry.path !== '.' && this.excludes(entry)) continue;
      if (typeof segment === 'string') {
        queue.push([{ path: join(entry.path, segment), type: unknown }, index + 1]);
        continue;
      }
      if (segment === anyDepth) queue.push([entry, index + 1]);
      for (const child of yield* this.list(entry.path)) {
        const name = child.path.slice(child.path.lastIndexOf(sep) + 1);
        if (segment !== anyDepth) {
          if (segment.test(name)) queue.push([child, index + 1]);
        } else if (!name.startsWith('.') && (child.type === S_IFDIR || index === segments.length - 1)) {
          queue.push([child, child.type === S_IFDIR ? index : index + 1]);
        }
      }
    }
  }
}

/** @type {(pattern: unknown, options?: unknown) => Steps<unknown[]>} */
function* glob(pattern, options = {}) {
  checkObject(options, 'options');
  const { cwd, exclude, withFileTypes } = /** @type {import('./arguments.js').Options} */ (options);
  const search = new Search(cwd === undefined || cwd === null ? '.' : toPathText(cwd, 'options.cwd'));
  /** @param {Entry} entry */
  const present = (entry) => (withFileTypes ? search.toDirent(entry) : entry.path);
  if (typeof exclude === 'function') {
    search.excludes = (entry) => exclude(present(entry.type < 0 ? { ...entry, type: S_IFDIR } : entry));
  } else if (Array.isArray(exclude)) {
    const matchers = toPatterns(exclude, 'options.exclude').map((text) => ({ matches: matcherOf(text, windows), absolute: isAbsolute(text) }));
    search.excludes = ({ path, type }) => matchers.some(({ matches, absolute }) => {
      const tested = absolute ? resolve(search.cwd, path) : path;
      return matches(tested) || (type === S_IFDIR && matches(tested + sep));
    });
  } else if (exclude !== undefined && exclude !== null) {
    throw errors().invalidType('options.exclude', ['string[]', 'function'], exclude);
  }
  for (const parsed of toPatterns(pattern, 'patterns').flatMap((text) => parse(text, windows))) yield* search.walk(parsed);
  return Array.from(search.found.values(), present);
}

module.exports = { glob };
