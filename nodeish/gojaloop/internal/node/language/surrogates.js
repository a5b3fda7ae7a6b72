// goja's engine for regular expressions keeps each distinct class and text of a pattern once, and
// tells them apart by their UTF-8, in which all surrogates are the same. So it takes
// [\udc00-\udfff] for an earlier [\ud800-\udbff], and one emoji for another. Here each of them
// becomes a class with one more member, a tag beyond U+FFFF. Without the flag u no text has such a character.

const firstTag = 0xf0000;
// The engine also searches for the members of a small class as UTF-8, so none stays small.
const padding = '\\u{e1000}-\\u{e1fff}';
const tokens = /\[(?:\\[^]|[^\]\\])*\]|\\u[\da-fA-F]{4}|\\?[^]/g;
const members = /\\u[\da-fA-F]{4}|\\[dsw]-|\\?[^]/gi;
const surrogate = /^(?:\\u([dD][89a-fA-F]..)|\\?([\ud800-\udfff]))$/;

/**
 * Spells a member of a class so that it means the same under the flag u.
 * @param {string} member
 */
function respell(member) {
  const [, digits, unit] = surrogate.exec(member) ?? [];
  if (digits ?? unit) return `\\u{${digits ?? unit.charCodeAt(0).toString(16)}}`;
  return member.replace(/^\\([aepuP])$/, '$1').replace(/^(\\.)-$/, '$1\\x2d');
}

/** @param {string} source */
function tagged(source) {
  /** @type {Map<string, string>} */
  const classes = new Map();
  return source.replace(tokens, (token) => {
    const isClass = token[0] === '[' && token.length > 1;
    const opening = token.startsWith('[^') ? '[^' : '[';
    const parts = isClass ? token.slice(opening.length, -1).match(members) ?? [] : [token];
    if (!parts.some((part) => surrogate.test(part))) return token;
    const body = parts.map(respell).join('').replace(/^-/, '\\x2d');
    const spelled = classes.get(token) ?? `(?u:${opening}${padding}\\u{${(firstTag + 2 * classes.size).toString(16)}}${body}])`;
    classes.set(token, spelled);
    return spelled;
  });
}

/** @type {Map<string, RegExp>} A literal is evaluated again and again. */
const compiled = new Map();
const mostCompiled = 100;

/**
 * Returns a pattern that matches what it should.
 * @param {string} source
 * @param {string} flags without u
 * @param {Function} kind the class of the result
 * @returns {RegExp}
 */
function withSurrogates(source, flags, kind) {
  const Native = RegExp[Symbol.species];
  const key = `${source}/${flags}`;
  let model = compiled.get(key);
  if (!model) {
    if (compiled.size >= mostCompiled) compiled.clear();
    compiled.set(key, model = new Native(tagged(source), flags));
  }
  const copy = Object.setPrototypeOf(new Native(model), kind.prototype);
  return Object.defineProperty(copy, 'source', { value: source, configurable: true });
}

module.exports = { withSurrogates };
