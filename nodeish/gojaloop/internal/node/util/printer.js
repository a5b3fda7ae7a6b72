// The walk of inspect through a value: cycles, depth, proxies, custom methods and properties.
const { kindOf, proxyParts, escape } = require('./binding');
const { enclose } = require('./layout.js');
const { quote, primitiveText } = require('./primitives.js');
const { shapeOf, nameOf, inheritedProperties } = require('./shapes.js');
const { stringWidth } = require('./text.js');

/** @typedef {import('./inspect.js').Options} Options */

const custom = Symbol.for('nodejs.util.inspect.custom');
const identifier = /^[A-Za-z_][A-Za-z_0-9]*$/;

// A script cannot catch goja's stack overflow, so the walk stops well before one.
const deepest = 600;
// Objects that share parts can unfold without end. Past this many characters, summed over all levels, they are only named.
const mostCharacters = 2 ** 29;

class Printer {
  /**
   * @param {Options} options
   * @param {Function} inspect for custom methods
   */
  constructor(options, inspect) {
    this.options = options;
    this.inspect = inspect;
    this.depth = options.depth ?? Infinity;
    this.indent = 0;
    this.characters = 0;
    /** The level of the object that was entered last. */
    this.lastLevel = 0;
    /** @type {Set<object>} */
    this.ancestors = new Set();
    /**
     * The objects that contain themselves. Each one's number is its index plus one.
     * @type {object[]}
     */
    this.cycles = [];
  }

  /** @type {(text: string, style: string) => string} */
  style(text, style) { return this.options.stylize(text, style); }

  /** @type {(value: unknown, level: number, indent?: number) => string} */
  nested(value, level, indent = 2) {
    this.indent += indent;
    try {
      return this.print(value, level);
    } finally {
      this.indent -= indent;
    }
  }

  /** @type {(value: unknown, level: number) => string} */
  print(value, level) {
    let kind = kindOf(value);
    if (kind === undefined) return primitiveText(this, value);
    let object = /** @type {object} */ (value);
    for (; kind === 'Proxy'; kind = kindOf(object) ?? 'Object') {
      const parts = proxyParts(object);
      if (parts === undefined) return this.style('<Revoked Proxy>', 'special');
      if (this.options.showProxy) return this.proxy(parts, level);
      [object] = parts;
    }
    const customized = this.options.customInspect ? this.customized(object, value, level) : undefined;
    if (customized !== undefined) return customized;
    if (!this.ancestors.has(object)) return this.object(object, kind, level);
    if (!this.cycles.includes(object)) this.cycles.push(object);
    return this.style(`[Circular *${this.cycles.indexOf(object) + 1}]`, 'special');
  }

  /** @type {(parts: unknown[], level: number) => string} */
  proxy(parts, level) {
    if (level > Math.min(this.depth, deepest)) return this.style('Proxy [Array]', 'special');
    const entries = parts.map((part) => this.nested(part, level + 1));
    return enclose(this, { open: 'Proxy [', close: ']', keys: [] }, entries, this.lastLevel - level - 1);
  }

  /** @type {(object: object, receiver: unknown, level: number) => string | undefined} */
  customized(object, receiver, level) {
    const method = Reflect.get(object, custom);
    if (typeof method !== 'function' || method === this.inspect) return undefined;
    // A class's method is for its instances, not for its prototype.
    if (Object.getOwnPropertyDescriptor(object, 'constructor')?.value?.prototype === object) return undefined;
    const depth = this.options.depth === null ? null : this.depth - level;
    const result = Reflect.apply(method, receiver, [depth, { ...this.options, depth }, this.inspect]);
    if (result === receiver) return undefined;
    return typeof result === 'string' ? this.indented(result) : this.print(result, level);
  }

  /** @param {string} text */
  indented(text) { return this.indent === 0 ? text : text.replaceAll('\n', `\n${' '.repeat(this.indent)}`); }

  /** @type {(object: object, kind: import('./binding').Kind, level: number) => string} */
  object(object, kind, level) {
    const { showHidden, sorted, compact } = this.options;
    const name = nameOf(this, object, kind, level);
    const shape = shapeOf(this, object, kind, name, level + 1);
    const inherited = showHidden && level <= this.depth ? inheritedProperties(object) : [];
    if (shape.items === undefined && shape.keys.length === 0 && inherited.length === 0) return shape.head ?? shape.open + shape.close;
    if (level > this.depth) return shape.brief ?? this.style(name.brief(), 'special');
    if (this.ancestors.size >= deepest) {
      return this.style(`${name.brief().slice(0, -1)}: Inspection interrupted prematurely. Maximum call stack size exceeded.]`, 'special');
    }

    this.ancestors.add(object);
    this.lastLevel = level;
    const items = shape.items?.() ?? [];
    const indent = compact === true && !shape.list ? 3 : 2;
    const properties = [];
    for (const key of shape.keys) properties.push(this.property(object, object, key, level + 1, indent));
    for (const [owner, key] of inherited) {
      const text = this.property(owner, object, key, level + 1, indent);
      properties.push(this.options.colors ? `\x1b[2m${text}\x1b[22m` : text);
    }
    this.ancestors.delete(object);

    const order = typeof sorted === 'function' ? sorted : undefined;
    if (sorted && shape.list) properties.sort(order);
    const entries = items.concat(properties);
    if (sorted && !shape.list) entries.sort(order);
    if (this.cycles.includes(object)) {
      const mark = this.style(`<ref *${this.cycles.indexOf(object) + 1}>`, 'special');
      if (compact === true) shape.open = `${mark} ${shape.open}`;
      else shape.head = shape.head === undefined ? mark : `${mark} ${shape.head}`;
    }
    const text = enclose(this, shape, entries, this.lastLevel - level);
    this.characters += text.length;
    if (this.characters > mostCharacters) this.depth = -1;
    return text;
  }

  /** @type {(owner: object, receiver: object, key: string | symbol, level: number, indent: number) => string} */
  property(owner, receiver, key, level, indent) {
    const descriptor = Object.getOwnPropertyDescriptor(owner, key) ?? { value: Reflect.get(owner, key), enumerable: false };
    const value = this.described(descriptor, receiver, level, indent);
    const breaks = indent === 3 && 'value' in descriptor && stringWidth(value, Boolean(this.options.colors)) > this.options.breakLength;
    const label = this.key(key);
    return `${descriptor.enumerable ? label : `[${label}]`}:${breaks ? `\n${' '.repeat(this.indent + indent)}` : ' '}` + value;
  }

  /** @param {string | symbol} key */
  key(key) {
    if (typeof key === 'symbol') return this.style(escape(key.toString(), false), 'symbol');
    if (key === '__proto__') return "['__proto__']";
    return identifier.test(key) ? this.style(key, 'name') : this.style(quote(key), 'string');
  }

  /** @type {(descriptor: PropertyDescriptor, receiver: object, level: number, indent?: number) => string} */
  described({ value, get, set }, receiver, level, indent = 2) {
    if (get === undefined) return set === undefined ? this.nested(value, level, indent) : this.style('[Setter]', 'special');
    const label = set === undefined ? 'Getter' : 'Getter/Setter';
    /** @param {string} text */
    const special = (text) => this.style(text, 'special');
    const { getters } = this.options;
    if (getters !== true && getters !== (set === undefined ? 'get' : 'set')) return special(`[${label}]`);
    let result;
    try {
      result = Reflect.apply(get, receiver, []);
    } catch (error) {
      return `${special(`[${label}:`)} <Inspection threw (${this.nested(error, level)})>${special(']')}`;
    }
    const text = this.nested(result, level);
    return kindOf(result) === undefined ? `${special(`[${label}:`)} ${text}${special(']')}` : `${special(`[${label}]`)} ${text}`;
  }
}

module.exports = { Printer, custom };
