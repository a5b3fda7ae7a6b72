// What inspect shows of each kind of object.
const { kindOf, promiseState, remaining } = require('./binding');
const { enclose } = require('./layout.js');
const { counted, primitiveText } = require('./primitives.js');
const slots = require('./slots.js');

/** @typedef {import('./printer.js').Printer} Printer */
/** @typedef {import('./binding').Kind} Kind */

/**
 * @typedef {object} Shape
 * @property {string} [head] what stands before the brackets, or alone if they are empty
 * @property {string} open
 * @property {string} close
 * @property {(string | symbol)[]} keys the properties to show
 * @property {() => string[]} [items] the entries before the properties, if there are any
 * @property {ArrayLike<unknown>} [list] the object, if its items have an order and may share lines
 * @property {string} [brief] what stands for the object below the greatest depth, if not its name
 */

const { getPrototypeOf, getOwnPropertyDescriptor, hasOwn } = Object;
const { keysOf, keysBesideItems } = slots;

/** What an object is called. */
class Name {
  /** @type {string | null} a field, so that no setter on Object.prototype takes it */
  type;

  /**
   * @param {string | null} type the name of its class, or null without a prototype
   * @param {string} tag its toStringTag, if that adds something
   * @param {string} kind
   */
  constructor(type, tag, kind) {
    this.type = type;
    this.tag = tag;
    this.kind = kind;
  }

  /** Such as "Map(2)", "Cache(2) [Map]" or "[Map(2): null prototype]". */
  full(size = '', kind = this.kind) {
    const { type, tag } = this;
    if (type === null) return `[${kind}${size}: null prototype]${tag === '' || tag === kind ? '' : ` [${tag}]`}`;
    const isRepeated = tag === '' || type.split(tag).slice(1).some((after) => !/^[a-z]/.test(after));
    return type + size + (isRepeated ? '' : ` [${tag}]`);
  }

  /** The name and a space, or nothing if the class is the usual one. */
  unless(/** @type {string} */ usual, size = '') { return this.type === usual && this.tag === '' ? '' : `${this.full(size)} `; }

  brief() { return this.type === null ? this.full() : `[${this.full()}]`; }
}

/** @type {(object: object, type: Function) => boolean} */
function isInstance(object, type) {
  try {
    return object instanceof type;
  } catch {
    return false;
  }
}

/** @type {(printer: Printer, object: object, kind: string, level: number) => string | null} */
function typeOf(printer, object, kind, level) {
  for (let owner = object; owner !== null; owner = getPrototypeOf(owner)) {
    const type = getOwnPropertyDescriptor(owner, 'constructor')?.value;
    if (typeof type === 'function' && type.name !== '' && isInstance(object, type)) return String(type.name);
  }
  const prototype = getPrototypeOf(object);
  if (prototype === null) return null;
  if (prototype === Object.prototype) return 'Object';
  if (level > printer.depth) return `${kind} <Complex prototype>`;
  const described = typeOf(printer, prototype, 'Object', level + 1) ?? printer.inspect(prototype, { ...printer.options, customInspect: false, depth: -1 });
  return `${kind} <${described}>`;
}

/** @type {(printer: Printer, object: object, kind: Kind, level: number) => Name} */
function nameOf(printer, object, kind, level) {
  const made = kind === 'TypedArray' ? slots.typedName(object) : kind;
  const type = typeOf(printer, object, made, level);
  let tag;
  try {
    tag = Reflect.get(object, Symbol.toStringTag);
  } catch {
    tag = '';
  }
  const isShown = typeof tag === 'string' && tag !== type && !(printer.options.showHidden ? hasOwn : slots.isEnumerable)(object, Symbol.toStringTag);
  return new Name(type, isShown ? tag : '', tag === 'Module' && type === null ? tag : made);
}

/** @type {(prototype: object) => boolean} */
function isBuiltIn(prototype) {
  const type = getOwnPropertyDescriptor(prototype, 'constructor')?.value;
  return typeof type === 'function' && Function.prototype.toString.call(type).includes('[native code]');
}

/**
 * What showHidden adds from a script's own prototypes, up to three of them: all but methods.
 * @param {object} object
 */
function inheritedProperties(object) {
  /** @type {[object, string | symbol][]} */
  const found = [];
  const seen = new Set(['constructor', ...Reflect.ownKeys(object)]);
  for (let owner = getPrototypeOf(object), left = 3; owner !== null && left > 0 && !isBuiltIn(owner); owner = getPrototypeOf(owner), left--) {
    for (const key of Reflect.ownKeys(owner)) {
      if (!seen.has(key) && typeof getOwnPropertyDescriptor(owner, key)?.value !== 'function') found.push([owner, key]);
      seen.add(key);
    }
  }
  return found;
}

/** @type {(entries: string[], left: number) => string[]} */
const withRest = (entries, left) => (left > 0 ? [...entries, `... ${counted(left, 'more item')}`] : entries);

/** @type {<Item>(printer: Printer, items: Iterable<Item>, count: number, show: (item: Item) => string) => string[]} */
function firstOf(printer, items, count, show) {
  const entries = [];
  for (const item of items) {
    if (entries.length >= printer.options.maxArrayLength) break;
    entries.push(show(item));
  }
  return withRest(entries, count - entries.length);
}

/** @type {(printer: Printer, array: unknown[], level: number) => string[]} */
function arrayItems(printer, array, level) {
  const entries = [];
  const { length } = array;
  /** @type {number[] | undefined} */
  let filled;
  let cursor = 0;
  let index = 0;
  while (index < length && entries.length < printer.options.maxArrayLength) {
    const descriptor = getOwnPropertyDescriptor(array, index);
    if (descriptor !== undefined) {
      entries.push(printer.described(descriptor, array, level));
      index++;
      continue;
    }
    filled ??= Object.keys(array).filter(slots.isIndex).map(Number);
    while (filled[cursor] <= index) cursor++;
    const next = filled[cursor] ?? length;
    entries.push(printer.style(`<${counted(next - index, 'empty item')}>`, 'undefined'));
    index = next;
  }
  return withRest(entries, length - index);
}

/** @type {(printer: Printer, object: object, names: string[], level: number) => string[]} */
const slotItems = (printer, object, names, level) => names.map((name) => {
  const value = Reflect.get(object, name);
  // A typed array has just shown the bytes of its buffer.
  const isRepeat = kindOf(object) === 'TypedArray' && kindOf(value) === 'ArrayBuffer';
  printer.indent += 2;
  const text = isRepeat ? bufferWithoutBytes(printer, value, level) : printer.print(value, level);
  printer.indent -= 2;
  return `${printer.style(`[${name}]`, 'string')}: ${text}`;
});

/** @type {(printer: Printer, buffer: ArrayBuffer, level: number) => string} */
function bufferWithoutBytes(printer, buffer, level) {
  const properties = keysOf(buffer, true).map((key) => printer.property(buffer, buffer, key, level + 1, 2));
  printer.lastLevel = level;
  return enclose(printer, { open: 'ArrayBuffer {', close: '}', keys: [] }, [...slotItems(printer, buffer, ['byteLength'], level + 1), ...properties], 0);
}

/** @type {(printer: Printer, buffer: object) => string} */
function bufferContents(printer, buffer) {
  if (slots.isDetached(buffer)) return printer.style('(detached)', 'special');
  const bytes = slots.bytesOf(buffer);
  const shown = bytes.subarray(0, Math.max(printer.options.maxArrayLength, 0));
  const hex = Array.from(shown, (byte) => byte.toString(16).padStart(2, '0')).join(' ');
  return `${printer.style('[Uint8Contents]', 'special')}: <${hex}${shown.length < bytes.length ? ` ... ${counted(bytes.length - shown.length, 'more byte')}` : ''}>`;
}

/** @type {(fn: Function, kind: Kind, name: Name) => string} */
function functionHead(fn, kind, { type, tag }) {
  const tagged = tag === '' ? '' : ` [${tag}]`;
  if (kind === 'Class') {
    const parent = type === null ? '[null prototype]' : getPrototypeOf(fn).name;
    const title = (hasOwn(fn, 'name') && fn.name) || '(anonymous)';
    return `[class ${String(title)}${type === null || type === 'Function' ? '' : ` [${type}]`}${tagged}${parent ? ` extends ${String(parent)}` : ''}]`;
  }
  const made = type === 'AsyncGeneratorFunction' ? type : kind;
  const title = fn.name === '' || fn.name === undefined ? ' (anonymous)' : `: ${String(fn.name)}`;
  return `[${made}${type === null ? ' (null prototype)' : ''}${title}]${type === null || type === made ? '' : ` ${type}`}${tagged}`;
}

/** @type {(printer: Printer, object: object, kind: Kind, name: Name, level: number) => Shape} */
function shapeOf(printer, object, kind, name, level) {
  const { showHidden } = printer.options;
  const isIterable = name.type === null || Symbol.iterator in object;
  if (kind === 'Array' && isIterable) {
    const list = /** @type {unknown[]} */ (object);
    const items = list.length > 0 ? () => arrayItems(printer, list, level) : undefined;
    return { open: `${name.unless('Array', `(${list.length})`)}[`, close: ']', keys: keysBesideItems(list, showHidden), items, list };
  }
  if (kind === 'TypedArray' && isIterable) {
    const list = /** @type {Uint8Array} */ (object);
    const length = slots.typedLength(list);
    const items = () => [
      ...firstOf(printer, Array.prototype.keys.call({ length }), length, (index) => primitiveText(printer, list[index])),
      ...slotItems(printer, list, showHidden ? ['BYTES_PER_ELEMENT', 'length', 'byteLength', 'byteOffset', 'buffer'] : [], level),
    ];
    return { open: `${name.full(`(${length})`)} [`, close: ']', keys: keysBesideItems(list, showHidden), items: length > 0 || showHidden ? items : undefined, list };
  }

  const keys = (kind === 'String' ? keysBesideItems : keysOf)(object, showHidden);
  /** @type {(title: string, items?: () => string[]) => Shape} */
  const braced = (title, items) => ({ open: `${title}{`, close: '}', keys, items });
  /** @type {(head: string) => Shape} */
  const headed = (head) => ({ head, open: '{', close: '}', keys });
  /** @param {unknown} value */
  const show = (value) => printer.nested(value, level);

  if (typeof object === 'function' && showHidden) {
    // goja lists a function's prototype before its length and name.
    const rank = (/** @type {string | symbol} */ key) => ['length', 'name', 'prototype', key].indexOf(key);
    keys.sort((a, b) => rank(a) - rank(b));
  }
  if (typeof object === 'function') return headed(printer.style(functionHead(object, kind, name), 'special'));
  switch (kind) {
    case 'Map':
    case 'Set': {
      const size = slots.sizeOf(object);
      const items = kind === 'Set'
        ? () => firstOf(printer, slots.setValues(object), size, show)
        : () => firstOf(printer, slots.mapEntries(object), size, ([key, value]) => `${show(key)} => ${show(value)}`);
      return braced(`${name.full(`(${size})`)} `, size > 0 ? items : undefined);
    }
    case 'MapIterator':
    case 'SetIterator': {
      const [items, areEntries] = remaining(object);
      const family = kind.slice(0, 3);
      const tag = name.tag === '' || name.tag === `${family} Iterator` ? '' : `[${name.tag}] `;
      return braced(`${tag}[${family} ${areEntries ? 'Entries' : 'Iterator'}] `, () => firstOf(printer, items, items.length, show));
    }
    case 'WeakMap':
    case 'WeakSet':
      return braced(`${name.full()} `, () => [printer.style('<items unknown>', 'special')]);
    case 'Promise':
      return braced(`${name.full()} `, () => {
        const [state, result] = promiseState(object);
        const mark = printer.style(`<${state}>`, 'special');
        return [state === 'pending' ? mark : `${state === 'rejected' ? `${mark} ` : ''}${show(result)}`];
      });
    case 'ArrayBuffer':
      return braced(`${name.full()} `, () => [bufferContents(printer, object), ...slotItems(printer, object, ['byteLength'], level)]);
    case 'DataView':
      return braced(`${name.full()} `, () => slotItems(printer, object, ['byteLength', 'byteOffset', 'buffer'], level));
    case 'RegExp': {
      const text = printer.style(name.unless('RegExp') + String(slots.copyOfRegExp(object)), 'regexp');
      return { ...headed(text), brief: text };
    }
    case 'Date': {
      const time = slots.timeOf(object);
      return headed(printer.style(name.unless('Date') + (Number.isNaN(time) ? 'Invalid Date' : new Date(time).toISOString()), 'date'));
    }
    case 'Arguments':
      return braced(name.type === 'Object' ? '[Arguments] ' : `${name.full()} `);
    default:
  }
  const unbox = slots.unbox[kind];
  if (typeof unbox === 'function') {
    const type = name.type === kind ? '' : ` (${name.type ?? 'null prototype'})`;
    return headed(printer.style(`[${kind}${type}: ${primitiveText(printer, unbox(object), false)}]${name.tag && ` [${name.tag}]`}`, kind.toLowerCase()));
  }
  if (kind === 'Error' || (name.type !== 'Object' && isInstance(object, Error))) {
    return require('./error_shape.js').errorShape(printer, /** @type {Error} */ (object), name, keys);
  }
  if (name.kind === 'Module') return { ...braced(`${name.full()} `, () => keys.map((key) => `${printer.key(key)}: ${show(Reflect.get(object, key))}`)), keys: [] };
  return braced(name.unless('Object'));
}

module.exports = { Name, nameOf, shapeOf, inheritedProperties, isBuiltIn };
