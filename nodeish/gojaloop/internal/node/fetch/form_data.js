// FormData.
const { Blob, File } = require('../buffer/blob.js');
const { asInterface } = require('../events/webidl.js');
const { checkCount, iterateAs, showAs, textOf } = require('./webidl.js');

/** @typedef {[name: string, value: string | InstanceType<typeof File>]} Entry */

/** @type {(member: string, args: IArguments) => Entry} */
function entryOf(member, args) {
  checkCount(args.length, 2, member);
  const [name, value, filename] = args;
  if (!(value instanceof Blob)) {
    if (args.length > 2) throw new TypeError(`${member}: parameter 2 is not of type 'Blob'.`);
    return [textOf(name), textOf(value)];
  }
  const file = value instanceof File ? value : undefined;
  if (file && filename === undefined) return [textOf(name), file];
  return [textOf(name), new File([value], filename === undefined ? 'blob' : filename, { type: value.type, lastModified: file?.lastModified })];
}

/** @type {(form: FormData) => Entry[]} */
let entriesOf;

class FormData {
  /** @type {Entry[]} */
  #entries = [];

  static {
    entriesOf = (form) => form.#entries;
  }

  /** @param {unknown} [form] */
  constructor(form = undefined) {
    if (form !== undefined) throw new TypeError('FormData constructor: Argument 1 could not be converted to: undefined.');
  }

  /** @type {(name: unknown, value: unknown, filename?: unknown) => void} */
  append(_name, _value) { this.#entries.push(entryOf('FormData.append', arguments)); }

  /** @param {unknown} name */
  delete(name) {
    checkCount(arguments.length, 1, 'FormData.delete');
    const key = textOf(name);
    this.#entries = this.#entries.filter((entry) => entry[0] !== key);
  }

  /** @param {unknown} name */
  get(name) {
    checkCount(arguments.length, 1, 'FormData.get');
    return this.#valuesOf(textOf(name))[0] ?? null;
  }

  /** @param {unknown} name */
  getAll(name) {
    checkCount(arguments.length, 1, 'FormData.getAll');
    return this.#valuesOf(textOf(name));
  }

  /** @param {unknown} name */
  has(name) {
    checkCount(arguments.length, 1, 'FormData.has');
    return this.#valuesOf(textOf(name)).length > 0;
  }

  /** @type {(name: unknown, value: unknown, filename?: unknown) => void} */
  set(_name, _value) {
    const entry = entryOf('FormData.set', arguments);
    const first = this.#entries.findIndex(([name]) => name === entry[0]);
    this.#entries = this.#entries.filter(([name]) => name !== entry[0]);
    this.#entries.splice(first < 0 ? this.#entries.length : first, 0, entry);
  }

  /** @param {string} key */
  #valuesOf(key) { return this.#entries.filter((entry) => entry[0] === key).map((entry) => entry[1]); }
}
asInterface(FormData);
iterateAs(FormData, entriesOf);
showAs(FormData, (form) => Object.fromEntries(entriesOf(form).map(([name, value]) => [name, form.getAll(name).length > 1 ? form.getAll(name) : value])));

module.exports = { FormData, entriesOf };
