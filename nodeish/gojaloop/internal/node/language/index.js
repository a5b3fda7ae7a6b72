// Adds to goja's built-in objects what they lack. Every runtime runs this file, so the work is in others.
// Whole classes are in globals.go. Loading the binding installs the error constructors.
require('./binding');

/** @type {(target: object, key: PropertyKey, value: unknown) => void} */
const add = (target, key, value) => { Object.defineProperty(target, key, { value, writable: true, configurable: true }); };

Object.defineProperty(Symbol, 'dispose', { value: Symbol('Symbol.dispose') });
Object.defineProperty(Symbol, 'asyncDispose', { value: Symbol('Symbol.asyncDispose') });

const nativeAny = Promise.any;
const nativeCompare = String.prototype.localeCompare;
const methods = {
  /** @type {(this: unknown, items: unknown, ...rest: unknown[]) => Promise<unknown>} */
  fromAsync(items, ...rest) { return require('./promises.js').fromAsync(this, items, rest[0], rest[1]); },
  /** @type {(this: PromiseConstructor, promises: Iterable<unknown>) => Promise<unknown>} */
  any(promises) { return nativeAny.call(require('./promises.js').explaining(this), promises); },
  /** @type {(this: number | bigint, ...args: [unknown?, Record<string, unknown>?]) => string} */
  toLocaleString(...args) { return new (require('../intl/number_format.js').NumberFormat)(...args).format(this.valueOf()); },
  /** @type {(this: string, other: string, ...args: [unknown?, Record<string, unknown>?]) => number} */
  localeCompare(other, ...args) {
    return args.length === 0 ? nativeCompare.call(this, other) : new (require('../intl/index.js').Intl.Collator)(...args).compare(this, other);
  },
  /** @this {Iterator<unknown>} */
  dispose() { this.return?.(); },
};
add(Array, 'fromAsync', methods.fromAsync);
add(Promise, 'any', methods.any);
add(Number.prototype, 'toLocaleString', methods.toLocaleString);
add(BigInt.prototype, 'toLocaleString', methods.toLocaleString);
add(String.prototype, 'localeCompare', methods.localeCompare);
for (const [name, only] of /** @type {const} */ ([['toLocaleString', undefined], ['toLocaleDateString', 'date'], ['toLocaleTimeString', 'time']])) {
  add(Date.prototype, name, {
    /** @type {(this: Date, ...args: [unknown?, Record<string, unknown>?]) => string} */
    [name](...args) { return require('../intl/date_format.js').localeText(this, args[0], args[1], only); },
  }[name]);
}
add(Iterator.prototype, Symbol.dispose, methods.dispose);

// Patterns that are made at run time need the same help as literals, which the loader rewrites.
const NativeRegExp = globalThis.RegExp;
const surrogate = /\\ud[89a-f]|[\ud800-\udfff]/i;

/** @type {(pattern: string | globalThis.RegExp, flags?: string) => object} */
function RegExp(pattern, flags) {
  if (!new.target && flags === undefined && pattern instanceof NativeRegExp && pattern.constructor === RegExp) return pattern;
  const kind = new.target ?? RegExp;
  if (typeof flags === 'string' && /[dv]/.test(flags)) return require('./flags.js').withNewFlags(pattern, flags, kind);
  const isRepaired = pattern instanceof NativeRegExp && Object.hasOwn(pattern, 'source');
  const made = Reflect.construct(NativeRegExp, isRepaired ? [pattern.source, flags ?? pattern.flags] : [pattern, flags], kind);
  const { source } = made;
  return !made.unicode && surrogate.test(source) ? require('./surrogates.js').withSurrogates(source, made.flags, kind) : made;
}
Object.defineProperties(RegExp, {
  ...Object.getOwnPropertyDescriptors(NativeRegExp),
  // goja's split is fast only with its own constructor.
  [Symbol.species]: { get() { return this === RegExp ? NativeRegExp : this; }, configurable: true },
});
add(NativeRegExp.prototype, 'constructor', RegExp);
add(globalThis, 'RegExp', RegExp);

// goja keeps no record of the latest match. Reading one must fail, and not give undefined.
for (const name of '$1 $2 $3 $4 $5 $6 $7 $8 $9 $_ $& $+ $` $\' input lastMatch lastParen leftContext rightContext'.split(' ')) {
  Object.defineProperty(RegExp, name, { get() { throw require('../errors/index.js').notImplemented(`RegExp.${name}`); }, set() {}, configurable: true });
}
