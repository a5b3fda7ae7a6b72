// One request and its response, over the module http or https.
const { codedError } = require('../errors/index.js');
const { FinalizationRegistry } = require('../language/weak.js');
const { clearTimeout, setTimeout } = require('../timers/index.js');
const { ByteSource } = require('../webstreams/byte_source.js');
const { ReadableStream } = require('../webstreams/readable.js');
const { faceFor } = require('../webstreams/support.js');
const { Body, bytesOfChunk, ignore, readerOf } = require('./body.js');
const { codingsOf, createDecoder } = require('./decoding.js');
const { HeaderList } = require('./headers.js');
const { lengthMismatch, optionsOf } = require('./outgoing.js');
const { bodilessStatuses } = require('./response.js');

/** @typedef {import('./decoding.js').Flow} Flow */
/** @typedef {Omit<import('./response.js').Reply, 'body'>} Head */
/** @typedef {Flow & { statusCode: number, statusMessage: string, rawHeaders: string[], complete: boolean }} Incoming */
/**
 * @typedef {Pick<Flow, 'on' | 'once' | 'destroy'> & { write(chunk: Uint8Array): boolean, end(chunk?: Uint8Array): void, writableEnded: boolean }} Outgoing
 */

// Node's limits, in milliseconds.
const connectTimeout = 10_000;
const silenceTimeout = 300_000;
const idleTimeout = 4000;

// A body below this size frees its connection even if nobody reads it.
const highWaterMark = 64 * 1024;

/** @type {Record<string, object>} */
const agents = {};

/** @type {(protocol: string, options: object) => Outgoing} */
function send(protocol, options) {
  const client = Object(protocol === 'https:' ? require('../https/index.js') : require('../http/index.js'));
  const agent = agents[protocol] ??= new client.Agent({ keepAlive: true, timeout: idleTimeout });
  return client.request({ ...options, agent });
}

/** Closes the connections of bodies that scripts have dropped unread. */
const dropped = new FinalizationRegistry((/** @type {InstanceType<typeof ByteSource>} */ source) => {
  if (source.lock === null) source.cancel(undefined).catch(ignore);
});

/** @param {InstanceType<typeof ByteSource>} source */
function bodyOver(source) {
  const stream = faceFor(ReadableStream, source);
  dropped.register(stream, source);
  return new Body(null, stream);
}

const closedEarly = () => codedError(Error, 'UND_ERR_SOCKET', 'other side closed');

class Exchange {
  #head = /** @type {PromiseWithResolvers<Head>} */ (Promise.withResolvers());
  #method;
  #outgoing;
  /** @type {Incoming | undefined} */
  #incoming;
  /** @type {import('./body.js').Reader | undefined} */
  #upload;
  /** @type {InstanceType<typeof ByteSource> | undefined} */
  #download;
  /** @type {Flow[]} */
  #decoders = [];
  /** @type {Flow | undefined} */
  #paused;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #ended = false;
  /** @type {{ reason: unknown } | undefined} */
  #failure;
  #resumeUpload = ignore;

  /** @param {import('./request.js').RequestState} request */
  constructor(request) {
    const { url, method, body, headers } = request;
    this.#method = method;
    const outgoing = this.#outgoing = send(url.protocol, optionsOf(request));
    // A server may reset the connection once it has answered in full.
    outgoing.on('error', (/** @type {unknown} */ error) => this.#incoming?.complete || this.#break(error));
    outgoing.on('close', () => this.#incoming ?? this.#break(closedEarly()));
    outgoing.on('response', (/** @type {Incoming} */ incoming) => this.#receive(incoming));
    outgoing.on('finish', () => this.#incoming ?? this.#limit(silenceTimeout, 'UND_ERR_HEADERS_TIMEOUT', 'Headers Timeout Error'));
    outgoing.on('socket', (/** @type {Flow & { connecting: boolean }} */ socket) => {
      if (!socket.connecting) return;
      const timer = this.#limit(connectTimeout, 'UND_ERR_CONNECT_TIMEOUT', 'Connect Timeout Error');
      socket.once(url.protocol === 'https:' ? 'secureConnect' : 'connect', () => clearTimeout(timer));
    });
    if (body === null) {
      outgoing.end();
    } else if (body.source instanceof Uint8Array) {
      outgoing.end(body.source);
    } else {
      const stream = body.source === null ? body.stream : new Body(body.source).stream;
      this.#sendStream(stream, Number(headers.get('content-length') ?? NaN)).catch((error) => this.#break(error));
    }
  }

  /** Settles when the response's headers have come. The caller then calls body or discard. */
  get head() { return this.#head.promise; }

  /**
   * Returns the response's body, decoded.
   * @param {Head} head
   */
  body({ status, headers }) {
    if (this.#method === 'HEAD' || bodilessStatuses.includes(status)) {
      this.discard(status !== 205);
      return null;
    }
    let codings;
    try {
      codings = codingsOf(headers);
    } catch (error) {
      this.fail(error);
      throw error;
    }
    const source = this.#download = new ByteSource(highWaterMark, undefined);
    source.start({ pull: async () => this.#resume(), cancel: async (reason) => this.fail(reason) });
    if (this.#failure) source.error(this.#failure.reason);
    else if (this.#incoming) this.#decode(this.#incoming, codings, source);
    return bodyOver(source);
  }

  /**
   * Ends the exchange. The connection serves again only if nothing remains to send or to wait for.
   * @param {boolean} [isComplete]
   */
  discard(isComplete = this.#incoming?.complete) {
    this.#end(undefined, Boolean(isComplete) && this.#outgoing.writableEnded);
  }

  /**
   * Ends the exchange, and gives reason to whoever waits for it.
   * @param {unknown} reason
   */
  fail(reason) {
    this.#failure ??= { reason };
    this.#head.reject(reason);
    this.#download?.error(reason);
    this.#end(reason, false);
  }

  /** @type {(reason: unknown, keepsConnection: boolean) => void} */
  #end(reason, keepsConnection) {
    if (this.#ended) return;
    this.#ended = true;
    clearTimeout(this.#timer);
    this.#upload?.cancel(reason).catch(ignore);
    this.#resumeUpload();
    if (keepsConnection) this.#incoming?.unpipe().resume();
    else this.#outgoing.destroy();
    for (const decoder of this.#decoders) decoder.destroy();
  }

  /**
   * Reports a fault of the connection, of a decoder or of the request's stream.
   * @param {unknown} cause
   */
  #break(cause) {
    if (!this.#ended) this.fail(this.#incoming ? new TypeError('terminated', { cause }) : cause);
  }

  /**
   * Replaces the time limit. A server that waits for the script to read is not late.
   * @type {(delay: number, code: string, message: string) => ReturnType<typeof setTimeout> | undefined}
   */
  #limit(delay, code, message) {
    clearTimeout(this.#timer);
    if (this.#ended) return undefined;
    return this.#timer = setTimeout(() => this.#paused ?? this.#break(codedError(Error, code, message)), delay).unref();
  }

  /**
   * @param {import('./body.js').Stream} stream
   * @param {number} declared the Content-Length that the script gave, or NaN
   */
  async #sendStream(stream, declared) {
    const reader = this.#upload = readerOf(stream);
    this.#outgoing.on('drain', () => this.#resumeUpload());
    let sent = 0;
    for (let step = await reader.read(); !step.done && !this.#ended; step = await reader.read()) {
      const bytes = bytesOfChunk(step.value);
      sent += bytes.length;
      if (sent > declared) throw lengthMismatch();
      if (bytes.length > 0 && !this.#outgoing.write(bytes)) await new Promise((resolve) => { this.#resumeUpload = () => resolve(undefined); });
    }
    if (sent < declared) throw lengthMismatch();
    if (!this.#ended) this.#outgoing.end();
  }

  /** @param {Incoming} incoming */
  #receive(incoming) {
    this.#incoming = incoming;
    incoming.on('error', (/** @type {unknown} */ error) => this.#break(error));
    this.#limit(silenceTimeout, 'UND_ERR_BODY_TIMEOUT', 'Body Timeout Error');
    const { statusCode: status, statusMessage: statusText, rawHeaders } = incoming;
    const headers = new HeaderList();
    for (let i = 0; i < rawHeaders.length; i += 2) headers.append(rawHeaders[i].toLowerCase(), rawHeaders[i + 1]);
    this.#head.resolve({ status, statusText, headers });
  }

  /**
   * Each decoder is made when its first bytes come: they tell the format, and an empty body needs none.
   * @type {(flow: Flow, codings: string[], source: InstanceType<typeof ByteSource>) => void}
   */
  #decode(flow, [coding, ...rest], source) {
    const close = () => {
      this.discard();
      try {
        source.close();
        if (source.state === 'closed' && source.lock?.byob && source.hasRequests) source.respond(0);
      } catch {
        // The body ended within an element of the reader's view, and the stream now has that error.
      }
    };
    flow.once('end', close);
    if (coding === undefined) {
      flow.on('data', (/** @type {Uint8Array} */ chunk) => {
        this.#timer?.refresh();
        source.enqueue(new Uint8Array(chunk)); // a copy, since the stream takes the memory away
        if (source.queued >= highWaterMark) this.#paused = flow.pause();
      });
      return;
    }
    flow.once('data', (/** @type {Uint8Array} */ chunk) => {
      if (this.#ended) return;
      const decoder = createDecoder(coding, chunk);
      this.#decoders.push(decoder.on('error', (/** @type {unknown} */ error) => this.#break(error)));
      decoder.write(chunk);
      this.#decode(flow.off('end', close).pipe(decoder), rest, source);
    });
  }

  #resume() {
    const flow = this.#paused;
    if (flow === undefined || this.#ended) return;
    this.#paused = undefined;
    this.#timer?.refresh();
    flow.resume();
  }
}

module.exports = { Exchange };
