// Glob patterns: braces, *, ?, classes, ** and the groups ?(), *(), +(), @() and !().

/**
 * @typedef {object} Pattern
 * @property {string} root such as "/" or "C:/", or empty
 * @property {Segment[]} segments
 * @property {boolean} foldersOnly it ends in a slash
 */
/** @typedef {string | RegExp | typeof anyDepth} Segment a string is a name as it stands */

const anyDepth = Symbol('**');
const maxAlternatives = 100_000;

/** @type {Record<string, string>} */
const namedClasses = {
  alnum: 'a-zA-Z0-9', alpha: 'a-zA-Z', ascii: '\\x00-\\x7f', blank: ' \\t', cntrl: '\\x00-\\x1f\\x7f', digit: '0-9', graph: '!-~',
  lower: 'a-z', print: ' -~', punct: '!-/:-@\\[-`{-~', space: '\\s', upper: 'A-Z', word: '\\w', xdigit: '0-9a-fA-F',
};

/**
 * Splits the group that opens at start. Returns nothing if it is never closed.
 * @param {string} text
 * @param {number} start
 * @param {string} marks the opening, the separating and the closing one
 */
function splitGroup(text, start, marks) {
  const parts = [];
  let depth = 0;
  let from = start + 1;
  for (let i = start; i < text.length; i++) {
    if (text[i] === marks[0]) depth++;
    if (depth === 1 && (text[i] === marks[1] || text[i] === marks[2])) {
      parts.push(text.slice(from, i));
      from = i + 1;
    }
    if (text[i] === marks[2] && --depth === 0) return { parts, end: i + 1 };
  }
  return undefined;
}

/** @param {number} count */
function checkAlternatives(count) {
  if (count > maxAlternatives) throw require('../errors/index.js').outOfRange('pattern', `one of at most ${maxAlternatives} alternatives`, count);
}

/**
 * Expands "1..5", "01..10..3" or "a..e".
 * @param {string} text
 */
function expandRange(text) {
  const range = /^(-?\d+)\.\.(-?\d+)(?:\.\.-?(\d+))?$/.exec(text) ?? /^([a-zA-Z])\.\.([a-zA-Z])(?:\.\.-?(\d+))?$/.exec(text);
  if (range === null) return undefined;
  const bounds = range.slice(1, 3);
  const ofLetters = Number.isNaN(Number(bounds[0]));
  const [first, last] = bounds.map((bound) => (ofLetters ? bound.charCodeAt(0) : Number(bound)));
  const step = (Number(range[3]) || 1) * (last < first ? -1 : 1);
  const width = bounds.some((bound) => /^0\d/.test(bound)) ? Math.max(bounds[0].length, bounds[1].length) : 0;
  const length = Math.floor((last - first) / step) + 1;
  checkAlternatives(length);
  return Array.from({ length }, (_, i) => (ofLetters ? String.fromCharCode(first + i * step) : String(first + i * step).padStart(width, '0')));
}

/** @type {(text: string) => string[]} */
function expandBraces(text) {
  for (let start = text.indexOf('{'); start >= 0; start = text.indexOf('{', start + 1)) {
    const group = splitGroup(text, start, '{,}');
    const choices = group && (group.parts.length > 1 ? group.parts.flatMap(expandBraces) : expandRange(group.parts[0]));
    if (!group || !choices) continue;
    const tails = expandBraces(text.slice(group.end));
    checkAlternatives(choices.length * tails.length);
    return choices.flatMap((choice) => tails.map((tail) => text.slice(0, start) + choice + tail));
  }
  return [text];
}

/** @param {string} text */
const escape = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** @param {string} members what stands between the brackets */
function translateClass(members) {
  const negated = /^[!^]/.test(members);
  const source = members.slice(Number(negated)).replace(/\[:(\w+):\]|([^])-([^])|[^]/g, (item, name, from, to) => {
    if (name !== undefined) return Object.hasOwn(namedClasses, name) ? namedClasses[name] : '';
    if (from !== undefined) return from <= to ? `${escape(from)}-${escape(to)}` : '';
    return item === '-' ? '\\-' : escape(item);
  });
  return `[${negated ? '^' : ''}${source}]`;
}

/**
 * @param {string} text
 * @param {string} following the source of what must match after it, which a negation has to know
 * @returns {string}
 */
function translate(text, following) {
  let source = '';
  for (let i = 0; i < text.length; i++) {
    const mark = text[i];
    const group = text[i + 1] === '(' && '?*+@!'.includes(mark) ? splitGroup(text, i + 1, '(|)') : undefined;
    if (group) {
      const rest = translate(text.slice(group.end), following);
      const choice = `(?:${group.parts.map((part) => translate(part, rest + following)).join('|')})`;
      return source + (mark === '!' ? `(?!${choice}${rest}${following})[^]*` : choice + (mark === '@' ? '' : mark)) + rest;
    }
    const members = mark === '[' ? /^[!^]?(?:\[:\w+:\]|[^])(?:\[:\w+:\]|[^\]])*(?=\])/.exec(text.slice(i + 1))?.[0] : undefined;
    if (members !== undefined) {
      source += translateClass(members);
      i += members.length + 1;
    } else if (mark !== '*' || text[i - 1] !== '*') {
      source += mark === '*' || mark === '?' ? `[^]${mark === '*' ? '*' : ''}` : escape(mark);
    }
  }
  return source;
}

/** @type {(text: string, ignoresCase: boolean) => Segment} */
function toSegment(text, ignoresCase) {
  if (text === '**') return anyDepth;
  if (!/[*?[]|[+@!]\(/.test(text)) return text;
  const namesDot = /^(?:\.|\[\.\]|[?*+@]\((?:.*\|)?\.)/.test(text);
  return new RegExp(`^${namesDot ? '(?!\\.\\.?$)' : '(?!\\.)'}${translate(text, '$')}$`, ignoresCase ? 'i' : '');
}

/**
 * Drops the names "." and, with the name before them, "..".
 * @param {string} text with slashes
 * @param {boolean} windows
 */
function splitPath(text, windows) {
  const root = (windows ? /^(?:[a-z]:\/|\/\/[^/]+\/[^/]+\/|\/)/i : /^\//).exec(text)?.[0] ?? '';
  /** @type {string[]} */
  const names = [];
  for (const name of text.slice(root.length).split('/')) {
    const previous = names.at(-1);
    if (name === '..' && previous !== undefined && previous !== '..' && previous !== '**') names.pop();
    else if (name !== '' && name !== '.' && (name !== '**' || previous !== '**')) names.push(name);
  }
  return { root, names };
}

/**
 * A backslash is a separator on every system, as in Node.
 * @param {string} pattern
 * @param {boolean} windows
 * @returns {Pattern[]} one for each alternative of its braces
 */
function parse(pattern, windows) {
  const ignoresCase = windows || require('../process/index.js').platform === 'darwin';
  return expandBraces(pattern.replaceAll('\\', '/')).filter(Boolean).map((text) => {
    const { root, names } = splitPath(text, windows);
    return { root, segments: names.map((name) => toSegment(name, ignoresCase)), foldersOnly: text.endsWith('/') };
  });
}

/** @type {(segments: Segment[], names: string[]) => boolean} */
function matchesNames(segments, names) {
  // These are the numbers of names that the segments so far can stand for.
  let counts = [0];
  for (const [index, segment] of segments.entries()) {
    if (segment !== anyDepth) {
      counts = counts.filter((n) => n < names.length && (typeof segment === 'string' ? segment === names[n] : segment.test(names[n]))).map((n) => n + 1);
      continue;
    }
    const further = new Set(index === segments.length - 1 ? [] : counts);
    for (const count of counts) {
      for (let n = count; n < names.length && !names[n].startsWith('.'); n++) further.add(n + 1);
    }
    counts = [...further];
  }
  return counts.includes(names.length);
}

/**
 * @param {string} pattern
 * @param {boolean} windows
 * @returns {(path: string) => boolean}
 */
function matcherOf(pattern, windows) {
  const alternatives = parse(pattern, windows);
  return (path) => {
    const text = windows ? path.replaceAll('\\', '/') : path;
    const { root, names } = splitPath(text, windows);
    const isFolder = text.endsWith('/');
    return alternatives.some(({ root: wanted, segments, foldersOnly }) => {
      if (wanted.toLowerCase() !== root.toLowerCase() || (foldersOnly && !isFolder)) return false;
      return matchesNames(segments, names) || (isFolder && segments.at(-1) === anyDepth && matchesNames(segments, [...names, '']));
    });
  };
}

/** @type {(path: string, pattern: string, windows: boolean) => boolean} */
const matchesGlob = (path, pattern, windows) => matcherOf(pattern, windows)(path);

module.exports = { anyDepth, parse, matcherOf, matchesGlob };
