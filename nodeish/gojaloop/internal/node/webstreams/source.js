// The core of a ReadableStream together with its controller: what both kinds share, and the default kind.
const { Queue, Signal, SizedQueue, ignore, invalidState } = require('./support.js');

/** @typedef {import('./support.js').Algorithm} Algorithm */
/** @typedef {{ start?(): unknown, pull: Algorithm, cancel: Algorithm }} Algorithms */
/**
 * A read that waits. close gets a view only if the read brought one.
 * @typedef {{ chunk(value: unknown): void, close(view?: ArrayBufferView): void, error(reason: unknown): void }} Request
 */

/** A reader's hold on a stream. */
class Lock {
  closed = new Signal();
  /** @type {Queue<Request>} */
  requests = new Queue();

  /**
   * @param {Source} source
   * @param {boolean} [byob]
   */
  constructor(source, byob = false) {
    if (source.lock !== null) throw invalidState('ReadableStream is locked');
    source.lock = this;
    /** @type {Source | null} */
    this.source = source;
    this.byob = byob;
    if (source.state === 'closed') this.closed.resolve();
    else if (source.state === 'errored') this.closed.reject(source.storedError);
  }

  /** @param {unknown} reason */
  fail(reason) {
    this.closed.reject(reason);
    for (const request of this.requests.takeAll()) request.error(reason);
  }

  release() {
    if (this.source === null) return;
    this.source.unlock();
    this.source = null;
    this.fail(invalidState('Reader released'));
  }
}

class Source {
  /** @type {'readable' | 'closed' | 'errored'} */
  state = 'readable';
  /** @type {unknown} */
  storedError;
  /** @type {Lock | null} */
  lock = null;
  disturbed = false;
  closeRequested = false;
  /** Settles with the stream, whoever reads it. */
  settled = new Signal();
  /** @type {Algorithms | null} */
  #algorithms = null;
  #started = false;
  #pulling = false;
  #pullAgain = false;

  /** @param {number} highWaterMark */
  constructor(highWaterMark) { this.highWaterMark = highWaterMark; }

  /** @param {Algorithms} algorithms */
  start(algorithms) {
    this.#algorithms = algorithms;
    const result = algorithms.start?.();
    new Promise((resolve) => { resolve(result); }).then(() => {
      this.#started = true;
      this.pullIfNeeded();
    }, (error) => this.error(error));
    return this;
  }

  /** How much is queued. */
  get queued() { return 0; }
  get isOpen() { return this.state === 'readable' && !this.closeRequested; }
  get hasRequests() { return this.lock !== null && this.lock.requests.length > 0; }
  get wantsData() { return this.isOpen && this.#started && (this.hasRequests || this.highWaterMark > this.queued); }

  get desiredSize() {
    if (this.state === 'errored') return null;
    return this.state === 'closed' ? 0 : this.highWaterMark - this.queued;
  }

  /** Drops what is queued. */
  discard() {}

  /**
   * Serves a default reader of a stream that is still readable.
   * @param {Request} request
   */
  serve(request) {
    this.lock?.requests.push(request);
    this.pullIfNeeded();
  }

  unlock() { this.lock = null; }

  pullIfNeeded() {
    if (!this.wantsData) return;
    if (this.#pulling) {
      this.#pullAgain = true;
      return;
    }
    this.#pulling = true;
    this.#algorithms?.pull().then(() => {
      const again = this.#pullAgain;
      this.#pulling = this.#pullAgain = false;
      if (again) this.pullIfNeeded();
    }, (error) => this.error(error));
  }

  /** Goes on after a read has taken from the queue. */
  afterTaking() {
    if (this.closeRequested && this.isEmpty) this.finish();
    else this.pullIfNeeded();
  }

  get isEmpty() { return this.queued === 0; }

  /** @param {Request} request */
  read(request) {
    this.disturbed = true;
    if (this.state === 'readable') this.serve(request);
    else if (this.state === 'closed') request.close();
    else request.error(this.storedError);
  }

  close() {
    if (!this.isOpen) return;
    this.closeRequested = true;
    if (this.isEmpty) this.finish();
  }

  finish() {
    this.state = 'closed';
    this.#algorithms = null;
    this.settled.resolve();
    this.lock?.closed.resolve();
    if (this.lock?.byob === false) for (const request of this.lock.requests.takeAll()) request.close();
  }

  /** @param {unknown} reason */
  error(reason) {
    if (this.state !== 'readable') return;
    this.discard();
    this.state = 'errored';
    this.storedError = reason;
    this.#algorithms = null;
    this.settled.reject(reason);
    this.lock?.fail(reason);
  }

  /**
   * @param {unknown} reason
   * @returns {Promise<void>}
   */
  cancel(reason) {
    this.disturbed = true;
    if (this.state === 'errored') return Promise.reject(this.storedError);
    const algorithms = this.#algorithms;
    if (algorithms === null) return Promise.resolve();
    this.finish();
    for (const request of this.lock?.requests.takeAll() ?? []) request.close();
    this.discard();
    return algorithms.cancel(reason).then(ignore);
  }
}

class DefaultSource extends Source {
  #queue = new SizedQueue();
  #size;

  /** @param {import('./support.js').Strategy} strategy */
  constructor({ highWaterMark, size }) {
    super(highWaterMark);
    this.#size = size;
  }

  get queued() { return this.#queue.total; }
  get isEmpty() { return this.#queue.entries.length === 0; }

  discard() { this.#queue = new SizedQueue(); }

  /** @param {Request} request */
  serve(request) {
    if (this.isEmpty) return super.serve(request);
    const chunk = this.#queue.shift();
    this.afterTaking();
    return request.chunk(chunk);
  }

  /** @param {unknown} chunk */
  enqueue(chunk) {
    if (!this.isOpen) return;
    if (this.hasRequests) {
      this.lock?.requests.shift().chunk(chunk);
    } else {
      try {
        const size = Reflect.apply(this.#size, undefined, [chunk]);
        this.#queue.push(chunk, size);
      } catch (error) {
        this.error(error);
        throw error;
      }
    }
    this.pullIfNeeded();
  }
}

module.exports = { DefaultSource, Lock, Source };
