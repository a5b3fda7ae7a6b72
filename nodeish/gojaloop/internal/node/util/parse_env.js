// The format of .env files.
const { checkString } = require('../errors/checks.js');

/** @param {string} content */
function parseEnv(content) {
  checkString(content, 'content');
  const lines = content.replaceAll('\r', '').split('\n');
  /** @type {Map<string, string>} */
  const found = new Map();
  // The quotes that close nowhere further on, so that each is sought once.
  let unclosed = '';
  for (let i = 0; i < lines.length; i++) {
    const line = lines[i].trimStart();
    const equals = line.indexOf('=');
    if (equals < 1 || line.startsWith('#')) continue;
    const name = line.slice(0, equals).replace(/^export +/, '').trim();
    const rest = line.slice(equals + 1).trimStart();
    const quote = /^['"`]/.test(rest) ? rest[0] : '';
    if (quote === '') {
      found.set(name, rest.split('#')[0].trim());
      continue;
    }
    let last = i;
    if (!rest.includes(quote, 1)) {
      last = unclosed.includes(quote) ? lines.length : i + 1;
      while (last < lines.length && !lines[last].includes(quote)) last++;
    }
    if (last === lines.length) {
      unclosed += quote;
      found.set(name, rest);
      continue;
    }
    const [, value] = [rest, ...lines.slice(i + 1, last + 1)].join('\n').split(quote, 2);
    found.set(name, quote === '"' ? value.replaceAll('\\n', '\n') : value);
    i = last;
  }
  return Object.setPrototypeOf(Object.fromEntries([...found].sort(([a], [b]) => (a < b ? -1 : 1))), null);
}

module.exports = { parseEnv };
