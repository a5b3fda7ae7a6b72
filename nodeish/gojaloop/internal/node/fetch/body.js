// The body of a Request or a Response, and the methods that read it.
const codec = require('../buffer/binding');
const { bytesOf, isArrayBuffer } = require('../buffer/basics.js');

/** @typedef {InstanceType<typeof import('./headers.js').HeaderList>} HeaderList */
/** @typedef {InstanceType<typeof import('../webstreams/readable.js').ReadableStream>} Stream */
/** @typedef {InstanceType<typeof import('../buffer/blob.js').Blob>} Blob */
/** @typedef {{ headers: HeaderList, body: Body | null }} Message */
/** @typedef {{ read(): Promise<{ done: boolean, value: unknown }>, cancel(reason: unknown): Promise<void> }} Reader */

const blobs = () => require('../buffer/blob.js');
const streams = () => require('../webstreams/readable.js');
const ignore = () => {};

/** @param {Stream} stream */
const coreOf = (stream) => require('../webstreams/readers.js').sourceOf(stream);

/** @param {Stream} stream */
const readerOf = (stream) => /** @type {Reader} */ (/** @type {unknown} */ (stream.getReader()));

/** @param {string} text */
const encode = (text) => new Uint8Array(codec.encode(text, 'utf8'));

/** @param {Uint8Array} bytes */
const decode = (bytes) => codec.decode(bytes, bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0, bytes.length, 'utf8');

/**
 * Returns a chunk of a script's stream as bytes.
 * @param {unknown} chunk
 */
function bytesOfChunk(chunk) {
  if (typeof chunk === 'string') return encode(chunk);
  if (ArrayBuffer.isView(chunk) || isArrayBuffer(chunk)) return bytesOf(chunk);
  throw new TypeError('Received a chunk that is neither text nor bytes');
}

/** @param {Stream} stream */
async function readAll(stream) {
  const reader = readerOf(stream);
  const chunks = [];
  let length = 0;
  for (let step = await reader.read(); !step.done; step = await reader.read()) {
    if (!(step.value instanceof Uint8Array)) throw new TypeError('Received non-Uint8Array chunk');
    chunks.push(step.value);
    length += step.value.length;
  }
  const bytes = new Uint8Array(length);
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

/** A body that has a source makes its stream only when a script asks for it. */
class Body {
  #stream;
  #taken = false;

  /**
   * @param {Uint8Array | Blob | null} source the whole content, which never changes and so can be sent again
   * @param {Stream | null} [stream] if there is no source
   */
  constructor(source, stream = null) {
    this.source = source;
    this.#stream = stream;
  }

  get length() { return this.source instanceof Uint8Array ? this.source.length : this.source?.size; }

  get used() { return this.#taken || (this.#stream !== null && coreOf(this.#stream).disturbed); }

  get unusable() { return this.used || this.#stream?.locked === true; }

  get stream() {
    if (this.#stream === null) {
      this.#stream = /** @type {Stream} */ (new (blobs().Blob)([this.source]).stream());
      if (this.#taken) readerOf(this.#stream).cancel(undefined);
    }
    return this.#stream;
  }

  /** Moves the content to a new body, and leaves this one used. */
  take() {
    this.#taken = true;
    if (this.#stream === null) return new Body(this.source);
    if (this.source !== null) {
      readerOf(this.#stream).cancel(undefined).catch(ignore);
      return new Body(this.source);
    }
    const reader = readerOf(this.#stream);
    return new Body(null, new (streams().ReadableStream)({
      /** @param {{ enqueue(chunk: unknown): void, close(): void }} controller */
      async pull(controller) {
        const { done, value } = await reader.read();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: (/** @type {unknown} */ reason) => reader.cancel(reason),
    }, { highWaterMark: 0 }));
  }

  clone() {
    if (this.#stream === null) return new Body(this.source);
    const [kept, given] = this.#stream.tee();
    this.#stream = kept;
    return new Body(this.source, given);
  }

  /**
   * Uses the body up. The caller owns the memory.
   * @returns {Promise<Uint8Array> | Uint8Array}
   */
  read() {
    if (this.#stream !== null || this.source === null) return readAll(this.stream);
    this.#taken = true;
    return this.source instanceof Uint8Array ? this.source.slice() : this.source.bytes();
  }

  /**
   * Tells a stream that nobody will read it.
   * @param {unknown} reason
   */
  abandon(reason) { this.#stream?.cancel(reason).catch(ignore); }
}

/**
 * Node takes any async iterable as a body, such as one of its own streams.
 * @param {AsyncIterable<unknown>} iterable
 */
function streamFrom(iterable) {
  const iterator = iterable[Symbol.asyncIterator]();
  return new (streams().ReadableStream)({
    /** @param {{ enqueue(chunk: unknown): void, close(): void }} controller */
    async pull(controller) {
      const { done, value } = await iterator.next();
      if (done) controller.close();
      else controller.enqueue(new Uint8Array(bytesOfChunk(value)));
    },
    cancel: () => iterator.return?.(),
  }, { highWaterMark: 0 });
}

/**
 * Makes a body of what a script gave, and returns it with the Content-Type that it implies.
 * @param {unknown} init
 * @returns {[body: Body, type: string | null]}
 */
function extractBody(init) {
  if (typeof init === 'object' && init !== null) {
    if (ArrayBuffer.isView(init) || isArrayBuffer(init)) return [new Body(new Uint8Array(bytesOf(init))), null];
    if (init instanceof blobs().Blob) return [new Body(init), init.type || null];
    if (init instanceof require('./form_data.js').FormData) return extractBody(require('./forms.js').encodeForm(init));
    if (init instanceof require('../url/params.js').URLSearchParams) return [new Body(encode(`${init}`)), 'application/x-www-form-urlencoded;charset=UTF-8'];
    if (typeof Reflect.get(init, Symbol.asyncIterator) === 'function') {
      const isWeb = init instanceof streams().ReadableStream;
      if (isWeb ? init.locked || coreOf(init).disturbed : require('../stream/status.js').isDisturbed(init)) {
        throw new TypeError('Response body object should not be disturbed or locked');
      }
      return [new Body(null, isWeb ? init : streamFrom(/** @type {AsyncIterable<unknown>} */ (init))), null];
    }
  }
  return [new Body(encode(`${init}`)), 'text/plain;charset=UTF-8'];
}

/**
 * Gives a class the members that Request and Response share.
 * @template {object} Instance
 * @param {{ prototype: Instance }} Class
 * @param {(instance: Instance) => Message} messageOf
 */
function includeBody(Class, messageOf) {
  /** @param {Instance} instance */
  function consume(instance) {
    const { body } = messageOf(instance);
    if (body?.unusable) throw new TypeError('Body is unusable: Body has already been read');
    return body?.read() ?? new Uint8Array(0);
  }
  /** @param {Instance} instance */
  const typeOf = (instance) => require('./media_type.js').mediaTypeOf(messageOf(instance).headers);

  /** @type {Record<string, unknown> & ThisType<Instance>} */
  const members = {
    get body() { return messageOf(this).body?.stream ?? null; },
    get bodyUsed() { return messageOf(this).body?.used ?? false; },
    async arrayBuffer() { return (await consume(this)).buffer; },
    async blob() { return new (blobs().Blob)([await consume(this)], { type: typeOf(this)?.toString() }); },
    async bytes() { return consume(this); },
    async formData() { return require('./forms.js').decodeForm(await consume(this), typeOf(this)); },
    async json() { return JSON.parse(decode(await consume(this))); },
    async text() { return decode(await consume(this)); },
  };
  Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors(members));
}

module.exports = { Body, bytesOfChunk, coreOf, extractBody, ignore, includeBody, readerOf };
