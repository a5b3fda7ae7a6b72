// MIME types, as the WHATWG's MIME Sniffing standard parses and writes them.
const { codedError } = require('../errors/index.js');

const outsideToken = /[^!#$%&'*+\-.^_`|~A-Za-z0-9]/;
const outsideValue = /[^\t -~\u0080-\u00ff]/;

/** @type {(text: string) => string} */
const lowered = (text) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
/** @type {(text: string) => string} */
const trimmedEnd = (text) => text.replace(/[\t\n\r ]+$/, '');

/** @type {(part: string, whole: string, at: number) => Error} */
const invalid = (part, whole, at) => codedError(TypeError, 'ERR_INVALID_MIME_SYNTAX', `The MIME syntax for a ${part} in "${whole}" is invalid${at < 0 ? '' : ` at ${at}`}`);

/** @type {(text: string, part: string, whole?: string) => string} */
function checkedToken(text, part, whole = text) {
  if (text === '' || outsideToken.test(text)) throw invalid(part, whole, text.search(outsideToken));
  return text;
}

class MIMEParams {
  /** @type {Map<string, string>} */
  #values = new Map();

  /** @param {string} name */
  get(name) { return this.#values.get(`${name}`) ?? null; }

  /** @param {string} name */
  has(name) { return this.#values.has(`${name}`); }

  /** @type {(name: string, value: string) => void} */
  set(name, value) {
    const [key, text] = [checkedToken(`${name}`, 'parameter name'), `${value}`];
    if (outsideValue.test(text)) throw invalid('parameter value', text, text.search(outsideValue));
    this.#values.set(key, text);
  }

  /** @param {string} name */
  delete(name) { this.#values.delete(`${name}`); }

  entries() { return this.#values.entries(); }
  keys() { return this.#values.keys(); }
  values() { return this.#values.values(); }
  [Symbol.iterator]() { return this.entries(); }

  toString() {
    return Array.from(this.#values, ([name, value]) => `${name}=${value === '' || outsideToken.test(value) ? `"${value.replace(/["\\]/g, '\\$&')}"` : value}`).join(';');
  }

  toJSON() { return this.toString(); }
}

class MIMEType {
  #type;
  #subtype;
  #params = new MIMEParams();

  /** @param {string} input */
  constructor(input) {
    const whole = `${input}`;
    const text = trimmedEnd(whole).replace(/^[\t\n\r ]+/, '');
    const slash = text.indexOf('/');
    if (slash < 0) throw invalid('type', whole, text.search(outsideToken));
    const [subtype] = text.slice(slash + 1).split(';', 1);
    this.#type = lowered(checkedToken(text.slice(0, slash), 'type', whole));
    this.#subtype = lowered(checkedToken(trimmedEnd(subtype), 'subtype', whole));
    const parameter = /;[\t\n\r ]*([^;=]*)(?:=(?:"((?:\\[^]|[^"\\])*\\?)[^;]*|([^;]*)))?/g;
    for (const [, rawName, quoted, bare = ''] of text.slice(slash + 1 + subtype.length).matchAll(parameter)) {
      const name = lowered(rawName);
      const value = quoted?.replace(/\\([^])/g, '$1') ?? trimmedEnd(bare);
      const isValid = name !== '' && !outsideToken.test(name) && !outsideValue.test(value) && (quoted !== undefined || value !== '');
      if (isValid && !this.#params.has(name)) this.#params.set(name, value);
    }
  }

  get type() { return this.#type; }
  set type(value) { this.#type = lowered(checkedToken(`${value}`, 'type')); }
  get subtype() { return this.#subtype; }
  set subtype(value) { this.#subtype = lowered(checkedToken(`${value}`, 'subtype')); }
  get essence() { return `${this.#type}/${this.#subtype}`; }
  get params() { return this.#params; }

  toString() {
    const params = this.#params.toString();
    return params === '' ? this.essence : `${this.essence};${params}`;
  }

  toJSON() { return this.toString(); }
}

module.exports = { MIMEType, MIMEParams };
