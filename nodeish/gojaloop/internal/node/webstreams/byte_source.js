// The core of a byte stream, which can fill a reader's own buffer.
const { invalidValue } = require('../errors/index.js');
const { Source } = require('./source.js');
const { Queue, invalidState } = require('./support.js');

/** @typedef {import('./source.js').Request} Request */
/**
 * A buffer that waits to be filled. One whose reader has gone is an orphan: what it gets goes to the queue.
 * @typedef {object} Target
 * @property {ArrayBuffer} buffer
 * @property {number} capacity the buffer's length, which it forgets when it is detached
 * @property {number} offset
 * @property {number} length
 * @property {number} filled
 * @property {number} least
 * @property {number} unit the size of an element
 * @property {new (buffer: ArrayBuffer, offset: number, length: number) => ArrayBufferView} View
 * @property {boolean} orphan
 */

/** @param {ArrayBufferLike} buffer */
const transfer = (buffer) => /** @type {ArrayBuffer} */ (buffer).transfer();

/** The core of a ReadableStreamBYOBRequest. */
class Offer {
  /** @type {object | undefined} */
  face;

  /**
   * @param {ByteSource} source
   * @param {Uint8Array} view
   */
  constructor(source, view) {
    /** @type {ByteSource | null} */
    this.source = source;
    /** @type {Uint8Array | null} */
    this.view = view;
  }
}

class ByteSource extends Source {
  /** @type {Queue<{ bytes: Uint8Array }>} */
  #queue = new Queue();
  #queued = 0;
  /** @type {Queue<Target>} */
  #targets = new Queue();
  /** @type {Offer | null} */
  #offer = null;
  #allocation;

  /**
   * @param {number} highWaterMark
   * @param {number} [allocation] the size of the buffers that are made for a default reader
   */
  constructor(highWaterMark, allocation) {
    super(highWaterMark);
    this.#allocation = allocation;
  }

  get queued() { return this.#queued; }

  get offer() {
    if (this.#offer === null && this.#targets.length > 0) {
      const { buffer, offset, filled, length } = this.#targets.first;
      this.#offer = new Offer(this, new Uint8Array(buffer, offset + filled, length - filled));
    }
    return this.#offer;
  }

  #withdrawOffer() {
    if (this.#offer !== null) this.#offer.source = this.#offer.view = null;
    this.#offer = null;
  }

  discard() {
    this.#withdrawOffer();
    this.#targets.takeAll();
    this.#queue.takeAll();
    this.#queued = 0;
  }

  unlock() {
    super.unlock();
    const [first] = this.#targets.takeAll();
    if (first) this.#targets.push(Object.assign(first, { orphan: true }));
  }

  /** @param {Uint8Array} bytes */
  #store(bytes) {
    if (bytes.length === 0) return;
    this.#queue.push({ bytes });
    this.#queued += bytes.length;
  }

  #storeOrphan() {
    const { buffer, offset, filled } = this.#targets.shift();
    this.#store(new Uint8Array(buffer, offset, filled).slice());
  }

  /** @param {Request} request */
  serve(request) {
    if (this.#queued > 0) {
      const { bytes } = this.#queue.shift();
      this.#queued -= bytes.length;
      this.afterTaking();
      request.chunk(bytes);
      return;
    }
    const length = this.#allocation;
    if (length !== undefined) {
      this.#targets.push({ buffer: new ArrayBuffer(length), capacity: length, offset: 0, length, filled: 0, least: 1, unit: 1, View: Uint8Array, orphan: false });
    }
    super.serve(request);
  }

  /**
   * Moves queued bytes to target, and reports whether it has enough.
   * @param {Target} target
   */
  #fill(target) {
    const reachable = Math.min(target.length, target.filled + this.#queued);
    const whole = reachable - (reachable % target.unit);
    const goal = whole >= target.least ? whole : reachable;
    const room = new Uint8Array(target.buffer, target.offset, target.length);
    while (target.filled < goal) {
      const entry = this.#queue.first;
      const count = Math.min(goal - target.filled, entry.bytes.length);
      room.set(entry.bytes.subarray(0, count), target.filled);
      if (count === entry.bytes.length) this.#queue.shift();
      else entry.bytes = entry.bytes.subarray(count);
      target.filled += count;
      this.#queued -= count;
    }
    return whole >= target.least;
  }

  /** @param {Target} target */
  #viewOf({ View, buffer, offset, filled, unit }) { return new View(transfer(buffer), offset, filled / unit); }

  /**
   * Fills as many targets as the queue allows, and only then answers their reads, which runs scripts.
   * @param {Target[]} ready those that have enough already
   */
  #distribute(ready) {
    while (this.#queued > 0 && this.#targets.length > 0 && this.#fill(this.#targets.first)) ready.push(this.#targets.shift());
    for (const target of ready) this.lock?.requests.shift()?.chunk(this.#viewOf(target));
  }

  /**
   * @param {ArrayBufferView} view
   * @param {number} least in elements
   * @param {Request} request
   */
  readInto(view, least, request) {
    this.disturbed = true;
    if (this.state === 'errored') return request.error(this.storedError);
    const { byteOffset: offset, byteLength: length } = view;
    const View = Reflect.get(globalThis, Reflect.get(view, Symbol.toStringTag)); // a Buffer comes back as a Uint8Array
    const unit = View.BYTES_PER_ELEMENT ?? 1;
    const buffer = transfer(view.buffer);
    const target = { buffer, capacity: buffer.byteLength, offset, length, filled: 0, least: least * unit, unit, View, orphan: false };
    const isFirst = this.#targets.length === 0;
    if (isFirst && this.state === 'closed') return request.close(this.#viewOf(target));
    if (isFirst && this.#queued > 0) {
      if (this.#fill(target)) {
        this.afterTaking();
        return request.chunk(this.#viewOf(target));
      }
      if (this.closeRequested) return request.error(this.#failPartial());
    }
    this.#targets.push(target);
    this.lock?.requests.push(request);
    return isFirst ? this.pullIfNeeded() : undefined;
  }

  #failPartial() {
    const error = invalidState('Partial read');
    this.error(error);
    return error;
  }

  close() {
    const target = this.#targets.first;
    if (this.isOpen && this.isEmpty && target && target.filled % target.unit !== 0) throw this.#failPartial();
    super.close();
  }

  /** @param {ArrayBufferView} chunk */
  enqueue(chunk) {
    if (!this.isOpen) return;
    const { byteOffset, byteLength } = chunk;
    const bytes = new Uint8Array(transfer(chunk.buffer), byteOffset, byteLength);
    const target = this.#targets.first;
    if (target) {
      if (target.buffer.detached) throw invalidState('Destination ArrayBuffer is detached');
      this.#withdrawOffer();
      target.buffer = transfer(target.buffer);
      if (target.orphan) this.#storeOrphan();
    }
    this.#store(bytes);
    this.#deliver();
    this.pullIfNeeded();
  }

  /** Hands what is queued to the reads that wait. */
  #deliver() {
    if (this.lock?.byob) return this.#distribute([]);
    while (this.#queued > 0 && this.lock && this.hasRequests) {
      if (this.#targets.length > 0) this.#targets.shift();
      const { bytes } = this.#queue.shift();
      this.#queued -= bytes.length;
      this.lock.requests.shift().chunk(bytes);
    }
    return undefined;
  }

  /**
   * @param {number} count how many bytes the source has put in the first target
   * @param {ArrayBufferView} [view] where they are, if the source has transferred the buffer
   */
  respond(count, view) {
    const target = this.#targets.first;
    const [name, given] = view ? ['view', view] : ['bytesWritten', count];
    if ((this.state === 'closed') !== (count === 0)) throw view ? invalidState(`View is ${count ? 'not ' : ''}zero-length`) : invalidValue(name, given);
    const isElsewhere = view && (view.byteOffset !== target.offset + target.filled || view.buffer.byteLength !== target.capacity);
    if (isElsewhere || target.filled + count > target.length) throw invalidValue(name, given, undefined, RangeError);
    target.buffer = transfer(view?.buffer ?? target.buffer);
    this.#withdrawOffer();
    target.filled += count;
    if (this.state === 'closed') {
      if (target.orphan) this.#targets.shift();
      while (this.lock?.byob && this.hasRequests) this.lock.requests.shift().close(this.#viewOf(this.#targets.shift()));
    } else if (target.orphan) {
      this.#storeOrphan();
      if (this.#targets.length > 0) this.#distribute([]);
      else this.#deliver();
    } else if (target.filled >= target.least) {
      const surplus = target.filled % target.unit;
      target.filled -= surplus;
      this.#store(new Uint8Array(target.buffer, target.offset + target.filled, surplus).slice());
      this.#distribute([this.#targets.shift()]);
    }
    this.pullIfNeeded();
  }
}

module.exports = { ByteSource, Offer };
