// Prints values as Node's util.inspect does, without colours.
const binding = require('../old/binding').all();
const { inColumns, enclose } = require('../util/layout.js');
const { getPrototypeOf, getOwnPropertyDescriptor, getOwnPropertySymbols, keys: namesOf } = Object;

const custom = Symbol.for('nodejs.util.inspect.custom');
const defaults = { depth: 2, breakLength: 80, maxArrayLength: 100, maxStringLength: 10000, compact: 3, customInspect: true };
const escapes = { '\b': '\\b', '\t': '\\t', '\n': '\\n', '\f': '\\f', '\r': '\\r', '\\': '\\\\', "'": "\\'" };

const isObject = (value) => Object(value) === value;
const isError = (value) => isObject(value) && binding.className(value) === 'Error';
const isIndex = (key) => typeof key === 'string' && String(key >>> 0) === key;
const counted = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;
const hex = (number) => number.toString(16).padStart(2, '0');

// Reports whether a built-in method takes value, as no mere heir of its prototype does.
function accepts(method, value) {
  try {
    method.call(value);
    return true;
  } catch {
    return false;
  }
}

function quote(text) {
  const mark = ["'", '"', '`'].find((each) => !text.includes(each) && (each !== '`' || !text.includes('${'))) ?? "'";
  return mark + text.replace(/[\x00-\x1f\x7f-\x9f\\']/g, (c) => {
    if (c === "'" && mark !== "'") return c;
    return escapes[c] ?? `\\x${hex(c.charCodeAt(0)).toUpperCase()}`;
  }) + mark;
}

function showKey(key) {
  if (typeof key === 'symbol') return `[${String(key)}]`;
  if (key === '__proto__') return "['__proto__']";
  return /^[A-Za-z_]\w*$/.test(key) ? key : quote(key);
}

function constructorName(object) {
  for (let holder = object; holder !== null; holder = getPrototypeOf(holder)) {
    const constructor = getOwnPropertyDescriptor(holder, 'constructor')?.value;
    if (typeof constructor === 'function' && constructor.name && constructor.prototype?.isPrototypeOf?.(object)) {
      return String(constructor.name);
    }
  }
  return null;
}

function functionLabel(f) {
  const name = typeof f.name === 'string' ? f.name : '';
  if (/^class\b/.test(Function.prototype.toString.call(f))) {
    const parent = getPrototypeOf(f)?.name;
    return `[class ${name || '(anonymous)'}${parent ? ` extends ${parent}` : ''}]`;
  }
  return `[${f[Symbol.toStringTag] ?? 'Function'}${name ? `: ${name}` : ' (anonymous)'}]`;
}

// Rewrites a line of goja's stack in V8's form, or drops it if it is not the script's.
function stackLine(line) {
  if (!line.startsWith('\tat ')) return [line];
  const frame = /^\tat (\S+ \()?(.*):(\d+):(\d+)\(\d+\)(\)?)$/.exec(line);
  if (frame === null || frame[2].includes('node:internal/')) return [];
  const [, before = '', file, row, compiledColumn, after] = frame;
  const column = binding.sourceColumn(file, Number(row), Number(compiledColumn));
  return column > 0 ? [`    at ${before}${file}:${row}:${column}${after}`] : [];
}

function errorLabel(error, className) {
  const stack = typeof error.stack === 'string' && error.stack ? error.stack : Error.prototype.toString.call(error);
  let text = stack.replace(/\n$/, '').split('\n').flatMap(stackLine).join('\n');
  const name = String(error.name);
  if (className?.endsWith('Error') && name.endsWith('Error') && text.startsWith(name) && !text.split('\n')[0].includes(className)) {
    text = className.includes(name) ? className + text.slice(name.length) : `${className} [${name}]${text.slice(name.length)}`;
  }
  return text.includes('\n    at ') ? text : `[${text}]`;
}

class Printer {
  ancestors = [];
  cycles = new Map(); // numbers the objects that contain themselves
  indent = 0;
  latestLevel = 0; // of the object that was opened last

  constructor(options) {
    this.options = { ...defaults, ...options };
    for (const limit of ['depth', 'maxArrayLength', 'maxStringLength']) this.options[limit] ??= Infinity;
  }

  show(value) {
    if (typeof value === 'string') return this.string(value);
    if (typeof value === 'bigint') return `${value}n`;
    if (!isObject(value)) return Object.is(value, -0) ? '-0' : String(value);
    const object = binding.proxyTarget(value);
    if (object === null) return '<Revoked Proxy>';
    if (this.options.customInspect && typeof object[custom] === 'function' && object.constructor?.prototype !== object) {
      const depth = this.options.depth - this.ancestors.length;
      const shown = object[custom](depth, { ...this.options, depth, stylize: (text) => text }, inspect);
      if (shown !== object) return isObject(shown) ? this.show(shown) : this.indented(String(shown));
    }
    if (!this.ancestors.includes(object)) return this.object(object);
    if (!this.cycles.has(object)) this.cycles.set(object, this.cycles.size + 1);
    return `[Circular *${this.cycles.get(object)}]`;
  }

  nested(value) {
    this.indent += 2;
    const text = this.show(value);
    this.indent -= 2;
    return text;
  }

  indented(text) { return text.replaceAll('\n', `\n${' '.repeat(this.indent)}`); }

  string(whole) {
    const text = whole.slice(0, this.options.maxStringLength);
    const rest = whole.length > text.length ? `... ${counted(whole.length - text.length, 'more character')}` : '';
    if (text.length <= 16 || text.length <= this.options.breakLength - this.indent - 4) return quote(text) + rest;
    return text.match(/[^\n]*\n|[^\n]+/g).map(quote).join(` +\n${' '.repeat(this.indent + 2)}`) + rest;
  }

  propertyValue(object, key) {
    const { get, set, value } = getOwnPropertyDescriptor(object, key) ?? { value: object[key] };
    if (get) return set ? '[Getter/Setter]' : '[Getter]';
    return set ? '[Setter]' : this.nested(value);
  }

  property(object, key) {
    const hidden = getOwnPropertyDescriptor(object, key)?.enumerable === false;
    return `${hidden ? `[${String(key)}]` : showKey(key)}: ${this.propertyValue(object, key)}`;
  }

  // Shows as many items as the limit allows, and a run of holes as one.
  items(list, indices) {
    const entries = [];
    let index = 0;
    for (let next = 0; index < list.length && entries.length < this.options.maxArrayLength;) {
      const present = indices ? Number(indices[next] ?? list.length) : index;
      if (present > index) {
        entries.push(`<${counted(present - index, 'empty item')}>`);
        index = present;
      } else {
        entries.push(this.propertyValue(list, index++));
        next++;
      }
    }
    return index < list.length ? [...entries, `... ${counted(list.length - index, 'more item')}`] : entries;
  }

  members(collection, show) {
    const all = [...collection];
    const entries = all.slice(0, this.options.maxArrayLength).map(show);
    return all.length > entries.length ? [...entries, `... ${counted(all.length - entries.length, 'more item')}`] : entries;
  }

  // Returns how an object is shown: a label that can stand alone or a prefix, and
  // its entries other than properties. It may change which keys are listed.
  shape(object, className, title, keys) {
    const kind = binding.className(object);
    if (Array.isArray(object) || (ArrayBuffer.isView(object) && !(object instanceof DataView))) {
      const prefix = title() === 'Array ' ? '' : title(`(${object.length})`);
      const entries = () => this.items(object, keys.filter(isIndex));
      return { prefix, isList: true, entries, keys: keys.filter((key) => !isIndex(key)) };
    }
    if (kind === 'Arguments') return { prefix: '[Arguments] ' };
    if (typeof object === 'function') return { label: functionLabel(object) };
    if (kind === 'Error' || object instanceof Error) {
      const label = this.indented(errorLabel(object, className));
      const repeats = (key) => ['name', 'message', 'stack'].includes(key) && (key === 'stack' || label.includes(object[key]));
      const hidden = ['cause', 'errors'].filter((key) => Object.hasOwn(object, key) && !keys.includes(key));
      return { label, keys: [...keys.filter((key) => !repeats(key)), ...hidden] };
    }
    if (kind === 'RegExp') return { label: RegExp.prototype.toString.call(object) };
    if (kind === 'Date') return { label: Number.isNaN(object.getTime()) ? 'Invalid Date' : object.toISOString() };
    const Box = [Number, String, Boolean, Symbol, BigInt].find((Type) => object instanceof Type && accepts(Type.prototype.valueOf, object));
    if (Box) return { label: `[${Box.name}: ${this.show(Box.prototype.valueOf.call(object))}]`, keys: keys.filter((key) => Box !== String || !isIndex(key)) };
    if (object instanceof Map && accepts(Map.prototype.has, object)) {
      const entries = () => this.members(object, ([key, value]) => `${this.nested(key)} => ${this.nested(value)}`);
      return { prefix: title(`(${object.size})`), entries };
    }
    if (object instanceof Set && accepts(Set.prototype.has, object)) {
      return { prefix: title(`(${object.size})`), entries: () => this.members(object, (value) => this.nested(value)) };
    }
    if (object instanceof WeakMap || object instanceof WeakSet) return { prefix: title(), entries: () => ['<items unknown>'] };
    if (object instanceof ArrayBuffer) {
      const entries = () => [`[Uint8Contents]: <${showBytes(new Uint8Array(object), 100)}>`, `byteLength: ${object.byteLength}`];
      return { prefix: title(), entries };
    }
    const [state, result] = binding.promiseState(object) ?? [];
    if (state === 'pending') return { prefix: title(), entries: () => ['<pending>'] };
    if (state) return { prefix: title(), entries: () => [(state === 'rejected' ? '<rejected> ' : '') + this.nested(result)] };
    return { prefix: title() === 'Object ' ? '' : title() };
  }

  object(object) {
    const className = constructorName(object);
    const tag = object[Symbol.toStringTag];
    const tagText = typeof tag === 'string' && tag !== '' && tag !== className ? `[${tag}] ` : '';
    const title = (size = '') => (className === null ? `[Object${size}: null prototype] ` : `${className}${size} `) + tagText;
    const ownKeys = [...namesOf(object), ...getOwnPropertySymbols(object).filter((key) => getOwnPropertyDescriptor(object, key).enumerable)];
    const { label, prefix = `${label} `, isList, entries: listEntries, keys = ownKeys } = this.shape(object, className, title, ownKeys);
    const [open, close] = isList ? '[]' : '{}';

    const isEmpty = keys.length === 0 && (!listEntries || (isList ? object.length : object.size) === 0);
    if (isEmpty) return label ?? prefix + open + close;
    const level = this.ancestors.length;
    if (level > this.options.depth) return className === null ? title().trim() : `[${title().trim()}]`;

    this.ancestors.push(object);
    this.latestLevel = level;
    const listed = listEntries?.() ?? [];
    const entries = [...listed, ...keys.map((key) => this.property(object, key))];
    this.ancestors.pop();

    const { breakLength, compact, maxArrayLength } = this.options;
    const { indent } = this;
    let rows = entries;
    if (isList && compact && entries.length > 6) {
      const alignRight = entries.every((_, i) => typeof object[i] === 'number' || typeof object[i] === 'bigint');
      rows = inColumns(entries, { indent, breakLength, alignRight, truncated: entries.length > maxArrayLength });
    }
    const reference = this.cycles.has(object) ? `<ref *${this.cycles.get(object)}> ` : '';
    const mayShareLine = rows === entries && this.latestLevel - level < compact;
    return enclose(reference + prefix + open, rows, close, { indent, breakLength, mayShareLine, slack: label || reference ? 1 : 0 });
  }
}

function showBytes(bytes, most) {
  const shown = Array.from({ length: Math.min(bytes.length, most) }, (_, i) => hex(bytes[i])).join(' ');
  return bytes.length > most ? `${shown} ... ${counted(bytes.length - most, 'more byte')}` : shown;
}

function inspect(value, options) { return new Printer(isObject(options) ? options : {}).show(value); }
inspect.custom = custom;

Buffer.prototype[custom] = function () { return `<Buffer ${showBytes(this, 50)}>`; };

module.exports = { inspect, isError };
