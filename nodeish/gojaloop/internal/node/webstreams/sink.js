// The core of a WritableStream together with its controller.
const { Queue, Signal, SizedQueue, invalidState } = require('./support.js');

/** @typedef {import('./support.js').Algorithm} Algorithm */
/** @typedef {{ start?(): unknown, write: Algorithm, close: Algorithm, abort: Algorithm }} Algorithms */
/** @typedef {PromiseWithResolvers<void>} Pending */

/** A writer's hold on a stream. */
class WriteLock {
  ready = new Signal();
  closed = new Signal();

  /** @param {Sink} sink */
  constructor(sink) {
    if (sink.lock !== null) throw invalidState('WritableStream is locked');
    sink.lock = this;
    /** @type {Sink | null} */
    this.sink = sink;
    if (sink.hasFailed) this.ready.reject(sink.storedError);
    else if (!sink.backpressure || !sink.isOpen) this.ready.resolve();
    if (sink.state === 'closed') this.closed.resolve();
    else if (sink.state === 'errored') this.closed.reject(sink.storedError);
  }

  release() {
    if (this.sink === null) return;
    const error = invalidState('Writer has been released');
    this.ready.reject(error);
    this.closed.reject(error);
    this.sink = this.sink.lock = null;
  }
}

class Sink {
  /** @type {'writable' | 'erroring' | 'errored' | 'closed'} */
  state = 'writable';
  /** @type {unknown} */
  storedError;
  /** @type {WriteLock | null} */
  lock = null;
  backpressure = false;
  /** Settles with the stream, whoever writes to it. */
  settled = new Signal();
  /** @type {Algorithms | null} */
  #algorithms = null;
  #strategy;
  #queue = new SizedQueue();
  /**
   * One for each queued chunk that has not been passed on yet.
   * @type {Queue<Pending>}
   */
  #writes = new Queue();
  /** @type {Pending | null} */
  #closing = null;
  /** @type {Pending & { reason: unknown, tooLate: boolean } | null} */
  #aborting = null;
  /** Whether the underlying sink is in start, write or close. */
  #busy = true;
  /** @type {import('../events/abort.js').AbortController | undefined} */
  #aborter;

  /** @param {import('./support.js').Strategy} strategy */
  constructor(strategy) { this.#strategy = strategy; }

  /** @param {Algorithms} algorithms */
  start(algorithms) {
    this.#algorithms = algorithms;
    this.#updateBackpressure();
    const result = algorithms.start?.();
    new Promise((resolve) => { resolve(result); }).then(() => {
      this.#busy = false;
      this.#advance();
    }, (error) => this.#operationFailed(error));
    return this;
  }

  get aborter() { return this.#aborter ??= new (require('../events/abort.js').AbortController)(); }
  get hasFailed() { return this.state === 'erroring' || this.state === 'errored'; }
  get isOver() { return this.state === 'closed' || this.state === 'errored'; }
  get isClosing() { return this.#closing !== null || this.state === 'closed'; }
  get isOpen() { return this.state === 'writable' && this.#closing === null; }

  get desiredSize() {
    if (this.hasFailed) return null;
    return this.state === 'closed' ? 0 : this.#strategy.highWaterMark - this.#queue.total;
  }

  #updateBackpressure() {
    const full = this.#strategy.highWaterMark <= this.#queue.total;
    if (!this.isOpen || full === this.backpressure) return;
    this.backpressure = full;
    if (!full) this.lock?.ready.resolve();
    else if (this.lock) this.lock.ready = new Signal();
  }

  /**
   * @param {unknown} chunk
   * @returns {Promise<void>}
   */
  write(chunk) {
    const { lock } = this;
    /** @type {unknown} */
    let size = 1;
    try {
      if (this.#algorithms !== null) size = Reflect.apply(this.#strategy.size, undefined, [chunk]);
    } catch (error) {
      this.error(error);
    }
    if (lock !== this.lock) return Promise.reject(invalidState('Writer has been released'));
    if (this.state !== 'errored' && this.isClosing) return Promise.reject(invalidState('WritableStream is closed'));
    if (this.hasFailed) return Promise.reject(this.storedError);
    /** @type {Pending} */
    const pending = Promise.withResolvers();
    this.#writes.push(pending);
    try {
      this.#queue.push(chunk, size);
    } catch (error) {
      this.error(error);
    }
    this.#updateBackpressure();
    this.#advance();
    return pending.promise;
  }

  /** @returns {Promise<void>} */
  close() {
    if (this.isOver || this.isClosing) return Promise.reject(invalidState('WritableStream is closed'));
    const { promise } = this.#closing = Promise.withResolvers();
    if (this.state === 'writable') this.lock?.ready.resolve();
    this.#advance();
    return promise;
  }

  /**
   * @param {unknown} reason
   * @returns {Promise<void>}
   */
  abort(reason) {
    if (!this.isOver) this.aborter.abort(reason); // whose listeners may end the stream
    if (this.isOver) return Promise.resolve();
    if (this.#aborting !== null) return this.#aborting.promise;
    const { promise } = this.#aborting = { .../** @type {Pending} */ (Promise.withResolvers()), reason, tooLate: this.state === 'erroring' };
    this.error(reason);
    return promise;
  }

  /**
   * The stream counts as errored only once the operation under way has ended.
   * @param {unknown} reason
   */
  error(reason) {
    if (this.state !== 'writable') return;
    this.state = 'erroring';
    this.storedError = reason;
    this.lock?.ready.reject(reason);
    this.#advance();
  }

  #advance() {
    const algorithms = this.#algorithms;
    if (this.#busy || this.isOver) return;
    if (this.state === 'erroring') this.#finishErroring();
    else if (algorithms !== null && this.#writes.length > 0) this.#passWrite(algorithms);
    else if (algorithms !== null && this.#closing !== null) this.#passClose(algorithms, this.#closing);
  }

  /** @param {Algorithms} algorithms */
  #passWrite(algorithms) {
    const pending = this.#writes.shift();
    this.#busy = true;
    algorithms.write(this.#queue.entries.first.chunk).then(() => {
      pending.resolve();
      this.#busy = false;
      this.#queue.shift();
      this.#updateBackpressure();
      this.#advance();
    }, (error) => {
      pending.reject(error);
      this.#operationFailed(error);
    });
  }

  /**
   * @param {Algorithms} algorithms
   * @param {Pending} pending
   */
  #passClose(algorithms, pending) {
    this.#busy = true;
    this.#algorithms = null;
    algorithms.close().then(() => {
      pending.resolve();
      this.#aborting?.resolve();
      this.#aborting = this.#closing = null;
      this.storedError = undefined;
      this.state = 'closed';
      this.lock?.closed.resolve();
      this.settled.resolve();
    }, (error) => {
      pending.reject(error);
      this.#aborting?.reject(error);
      this.#aborting = this.#closing = null;
      this.#operationFailed(error);
    });
  }

  /** @param {unknown} error */
  #operationFailed(error) {
    this.#busy = false;
    this.error(error);
    this.#advance();
  }

  #finishErroring() {
    const [aborting, algorithms, error] = [this.#aborting, this.#algorithms, this.storedError];
    this.state = 'errored';
    this.#aborting = this.#algorithms = null;
    this.#queue = new SizedQueue();
    for (const pending of this.#writes.takeAll()) pending.reject(error);
    const announce = () => {
      this.#closing?.reject(error);
      this.lock?.closed.reject(error);
      this.settled.reject(error);
    };
    if (aborting === null || aborting.tooLate || algorithms === null) {
      aborting?.reject(error);
      announce();
      return;
    }
    algorithms.abort(aborting.reason).then(() => {
      aborting.resolve();
      announce();
    }, (reason) => {
      aborting.reject(reason);
      announce();
    });
  }
}

module.exports = { Sink, WriteLock };
