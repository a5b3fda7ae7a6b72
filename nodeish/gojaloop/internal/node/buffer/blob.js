// Blob, File, and the URLs that stand for them.
const binding = require('./binding');
const { asInterface } = require('../events/webidl.js');
const { errors, kMaxLength, isArrayBuffer, bytesOf, optionsOf } = require('./basics.js');
const { Buffer } = require('./buffer.js');

/** @typedef {{ chunks: Uint8Array[], size: number, type: string }} Content The chunks never change, so blobs share them. */
/** @typedef {(value: unknown, options: object) => string} Inspect */

const custom = Symbol.for('nodejs.util.inspect.custom');
const clone = Symbol.for('gojaloop.clone');

/** @type {(value: unknown) => Content | undefined} */
let findContent;

/** @param {unknown} blob */
function contentOf(blob) {
  const content = findContent(blob);
  if (content === undefined) throw errors().invalidThis('Blob');
  return content;
}

/** @param {unknown} type */
function mediaType(type = '') {
  const text = `${type}`;
  return /[^ -~]/.test(text) ? '' : text.toLowerCase();
}

/** @type {(part: unknown, endings: unknown) => Uint8Array[]} */
const chunksOf = (part, endings) => {
  if (ArrayBuffer.isView(part) || isArrayBuffer(part)) return [new Uint8Array(bytesOf(part))];
  const inner = findContent(part);
  if (inner) return inner.chunks;
  const text = endings === 'native' ? `${part}`.replace(/\r?\n/g, require('../path/binding').isWindows() ? '\r\n' : '\n') : `${part}`;
  return [new Uint8Array(binding.encode(text, 'utf8'))];
};

/**
 * Rounds halves to even as the web does, and counts a negative position from the end.
 * @type {(position: number, size: number) => number}
 */
const place = (position, size) => {
  const number = +position || 0;
  const whole = Math.abs(number % 1) === 0.5 ? 2 * Math.round(number / 2) : Math.round(number);
  return whole < 0 ? Math.max(size + whole, 0) : Math.min(whole, size);
};

/** @type {(chunks: Uint8Array[], type: string) => Blob} */
const blobOf = (chunks, type) => {
  const blob = new Blob();
  Object.assign(contentOf(blob), { chunks, size: sizeOf(chunks), type });
  return blob;
};

/** @param {Uint8Array[]} chunks */
const sizeOf = (chunks) => chunks.reduce((sum, chunk) => sum + chunk.length, 0);

/** @param {unknown} blob */
const joined = (blob) => Buffer.concat(contentOf(blob).chunks);

class Blob {
  /** @type {Content} */
  #content;

  static {
    findContent = (value) => (typeof value === 'object' && value !== null && #content in value ? value.#content : undefined);
  }

  /**
   * @param {unknown} [sources]
   * @param {unknown} [options]
   */
  constructor(sources = [], options = undefined) {
    if (Object(sources) !== sources || typeof Reflect.get(Object(sources), Symbol.iterator) !== 'function') {
      throw errors().invalidType('sources', 'a sequence', sources);
    }
    const { endings = 'transparent', type } = optionsOf(options);
    const ending = `${endings}`;
    if (ending !== 'transparent' && ending !== 'native') throw errors().invalidValue('options.endings', endings);
    const chunks = Array.from(/** @type {Iterable<unknown>} */ (sources), (part) => chunksOf(part, ending)).flat().filter((chunk) => chunk.length > 0);
    const size = sizeOf(chunks);
    if (size > kMaxLength) throw errors().codedError(RangeError, 'ERR_BUFFER_TOO_LARGE', `Cannot create a Buffer larger than ${kMaxLength} bytes`);
    this.#content = { chunks, size, type: mediaType(type) };
  }

  get size() { return contentOf(this).size; }

  get type() { return contentOf(this).type; }

  /** @type {(start?: number, end?: number, contentType?: unknown) => Blob} */
  slice(start = 0, end = Infinity, contentType = '') {
    const { chunks, size } = contentOf(this);
    const [from, to] = [place(start, size), place(end, size)];
    const kept = [];
    let at = 0;
    for (const chunk of chunks) {
      if (from < to && at < to && at + chunk.length > from) kept.push(chunk.subarray(Math.max(from - at, 0), to - at));
      at += chunk.length;
    }
    return blobOf(kept, mediaType(contentType));
  }

  async arrayBuffer() { return joined(this).buffer; }

  async text() { return new (require('./text.js').TextDecoder)().decode(joined(this)); }

  async bytes() { return new Uint8Array(joined(this).buffer); }

  /** @returns {object} */
  stream() {
    const { chunks } = contentOf(this);
    let next = 0;
    return new (require('../webstreams/index.js').ReadableStream)({
      type: 'bytes',
      /** @param {{ enqueue(chunk: Uint8Array): void, close(): void, byobRequest: { respond(count: number): void } | null }} controller */
      pull(controller) {
        if (next < chunks.length) {
          controller.enqueue(chunks[next++].slice()); // the stream takes the memory away
        } else {
          controller.close();
          controller.byobRequest?.respond(0);
        }
      },
    });
  }

  [clone]() { return blobOf(contentOf(this).chunks, contentOf(this).type); }

  /** @type {(depth: number, options: object, inspect: Inspect) => unknown} */
  [custom](depth, options, inspect) { return depth < 0 ? this : `Blob ${inspect({ size: this.size, type: this.type }, options)}`; }
}
asInterface(Blob);

class File extends Blob {
  #name;
  #lastModified;

  /**
   * @param {unknown} fileBits
   * @param {unknown} fileName
   * @param {unknown} [options]
   */
  constructor(fileBits, fileName, options = undefined) {
    if (arguments.length < 2) throw errors().missingArguments('fileBits', 'fileName');
    super(fileBits, options);
    const { lastModified = Date.now() } = optionsOf(options);
    this.#name = `${fileName}`.toWellFormed();
    this.#lastModified = +(/** @type {number} */ (lastModified)) || 0;
  }

  get name() { return this.#name; }

  get lastModified() { return this.#lastModified; }

  [clone]() { return new File([this], this.#name, { type: contentOf(this).type, lastModified: this.#lastModified }); }

  /** @type {(depth: number, options: object, inspect: Inspect) => unknown} */
  [custom](depth, options, inspect) {
    const { size, type, name, lastModified } = this;
    return depth < 0 ? this : `File ${inspect({ size, type, name, lastModified }, options)}`;
  }
}
asInterface(File);

/** @type {Map<string, Content>} */
const byURL = new Map();

/** @param {unknown} blob */
function createObjectURL(blob) {
  const content = findContent(blob);
  if (content === undefined) throw errors().invalidType('obj', 'Blob', blob);
  const url = `blob:nodedata:${require('../crypto/index.js').randomUUID()}`;
  byURL.set(url, content);
  return url;
}

/** @param {string} url */
function revokeObjectURL(url) { byURL.delete(url); }

/** @param {unknown} url */
function resolveObjectURL(url) {
  const content = byURL.get(`${url}`.replace(/[?#].*/s, ''));
  return content && blobOf(content.chunks, content.type);
}

module.exports = { Blob, File, createObjectURL, revokeObjectURL, resolveObjectURL };
