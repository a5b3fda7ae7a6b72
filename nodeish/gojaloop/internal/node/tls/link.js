// The _handle of a TLSSocket. To net.Socket it is a handle like any other; under it is a stream that carries records.
const binding = require('./binding');
const { Buffer } = require('../buffer/buffer.js');
const { Socket } = require('../net/socket.js');
const { ignore, nextTick } = require('../stream/support.js');
const timers = require('../timers/binding');
const { Handshake, describeFailure } = require('./handshake.js');

/** @typedef {import('../stream/types.js').Callback} Callback */
/** @typedef {import('./types.js').Transport} Transport */

/** Bounds what a peer that does not read can make us queue, by asking for new keys. */
const mostUnsentReplies = 256 << 10;

class Link {
  /**
   * @param {import('./types.js').TLSSocket} owner
   * @param {Transport} transport
   * @param {import('./types.js').Options} options
   */
  constructor(owner, transport, options) {
    this.owner = owner;
    this._parentWrap = transport;
    this.handshake = new Handshake(this, options);
    /** @type {import('./binding').Session | null} */
    this.session = null;
    /** @type {(Uint8Array | null)[]} what has arrived, and null for the end */
    this.inbox = [];
    /** @type {(data: ArrayBuffer | null) => void} net.Socket sets it */
    this.onread = ignore;
    /** @type {Callback | null} the write or end that waits for the handshake */
    this.postponed = null;
    this.reading = true;
    this.trusted = false; // the peer has been accepted, and data may pass
    this.busy = false;
    this.ended = false;
    this.shutDown = false;
    this.closed = false;
    this.replies = 0;
    this.bytesRead = 0;
    this.bytesWritten = 0;
  }

  /** Takes the transport's input over. */
  attach() {
    const { owner, _parentWrap: transport } = this;
    transport.on('error', (/** @type {unknown} */ error) => {
      // A peer that has said all need not stay for our close_notify.
      if (!(this.shutDown && this.peerEnded)) owner.destroy(error);
    });
    transport.on('close', () => this.onTransportClosed());
    if (transport instanceof Socket) {
      // Whoever listened to the plain socket must not get the records, nor decode them.
      transport._relay?.stop();
      transport.pause();
      for (let chunk = transport.read(); chunk !== null; chunk = transport.read()) this.inbox.push(Buffer.from(Object(chunk).valueOf()));
      if (transport._readableState.ended) this.inbox.push(null);
      transport.push = (chunk) => this.receive(/** @type {Uint8Array | null} */ (chunk));
    } else {
      transport.on('data', (/** @type {unknown} */ chunk) => {
        if (!(chunk instanceof Uint8Array)) owner.destroy(require('../errors/index.js').codedError(Error, 'ERR_STREAM_WRAP', 'Stream has StringDecoder set or is in objectMode'));
        else if (!this.receive(chunk)) transport.pause();
      });
      transport.on('end', () => this.receive(null));
    }
    nextTick(() => (transport.destroyed ? this.onTransportClosed() : this.proceed()));
  }

  onTransportClosed() {
    const { owner } = this;
    if (!this.trusted) this.handshake.cutShort();
    else if (owner.readable && this.peerEnded) owner.once('end', () => owner.destroy());
    else owner.destroy();
  }

  get peerEnded() { return this.ended || this.inbox.includes(null); }
  get wantsInput() { return this.session !== null && !this.closed && !this.ended && !this.handshake.waiting && (this.reading || !this.trusted); }

  /**
   * Returns whether more is welcome.
   * @param {Uint8Array | null} chunk
   */
  receive(chunk) {
    if (this.ended || this.closed) return false;
    this.owner._unrefTimer();
    this.inbox.push(chunk);
    this.digest();
    return this.wantsInput;
  }

  /** A transport in memory may answer from inside a write, so this does not nest. */
  digest() {
    if (this.busy) return;
    this.busy = true;
    try {
      while (this.inbox.length > 0 && this.wantsInput) {
        const chunk = this.inbox.shift() ?? null;
        if (!this.trusted) this.handshake.take(chunk);
        else if (chunk !== null) this.decrypt(chunk);
        else this.end();
      }
    } finally {
      this.busy = false;
      if (this.inbox.length > 0 && this.wantsInput) nextTick(() => this.proceed()); // a listener has thrown
    }
  }

  /** Goes on after a pause. */
  proceed() {
    const transport = this._parentWrap;
    this.digest();
    if (!this.wantsInput) return;
    if (transport instanceof Socket) transport._read(0);
    else transport.resume();
  }

  end() {
    this.ended = true;
    this.onread(null);
  }

  /** @param {Uint8Array} chunk */
  decrypt(chunk) {
    const [plain, reply, ended, error] = binding.decrypt(this.live, chunk);
    if (ended) this.inbox = [null];
    if (reply) {
      this.replies = this._parentWrap.writableLength === 0 ? 0 : this.replies + reply.byteLength;
      this.send(reply);
    }
    if (plain) {
      this.bytesRead += plain.byteLength;
      this.onread(plain);
    }
    if (error) this.owner.destroy(describeFailure(error));
    else if (this.replies > mostUnsentReplies) this.owner.destroy(new Error('The peer does not read the TLS messages that it asks for'));
  }

  /** @param {ArrayBuffer | undefined} records those of TLS itself */
  send(records) {
    if (records && this._parentWrap.writable) this._parentWrap.write(Buffer.from(records));
  }

  get live() { return /** @type {import('./binding').Session} */ (this.session); }

  /**
   * @param {() => void} action
   * @param {Callback} done gets the error if the handshake never succeeds
   */
  whenTrusted(action, done) {
    if (this.trusted) return action();
    this.postponed = (error) => (error ? done(error) : action());
    return this.handshake.start();
  }

  /** @param {unknown} [error] */
  release(error) {
    const { postponed } = this;
    this.postponed = null;
    postponed?.(error);
  }

  /**
   * @param {Uint8Array} data
   * @param {Callback} done is called when the transport has taken the records, which passes its backpressure on
   */
  write(data, done) {
    this.bytesWritten += data.length;
    this.whenTrusted(() => {
      if (data.length === 0) return done();
      let records;
      try {
        records = binding.encrypt(this.live, data);
      } catch (error) {
        return done(error);
      }
      this.owner._unrefTimer();
      return this._parentWrap.write(Buffer.from(records), done);
    }, done);
  }

  /** @param {Callback} done */
  shutdown(done) {
    this.whenTrusted(() => {
      if (this.closed || !this._parentWrap.writable) return done();
      this.shutDown = true;
      binding.shutdown(this.live);
      this.send(binding.output(this.live));
      return this._parentWrap.end(() => done());
    }, done);
  }

  readStart() {
    this.reading = true;
    nextTick(() => this.proceed());
  }

  readStop() { this.reading = false; }

  /**
   * @param {() => void} [done]
   * @param {boolean} [resets]
   */
  close(done = ignore, resets = false) {
    const transport = this._parentWrap;
    this.closed = true;
    this.inbox = [];
    if (this.session) binding.close(this.session);
    if (this.postponed) nextTick(() => this.release(Object.assign(new Error('write ECANCELED'), { code: 'ECANCELED', syscall: 'write' })));
    // 'close' must follow the owner's 'error', which is a tick away.
    if (transport instanceof Socket && transport._handle) transport.once('close', done);
    else timers.setImmediate(done);
    if (resets) transport.resetAndDestroy?.();
    else transport.destroy();
  }

  /** @param {() => void} done */
  reset(done) { this.close(done, true); }

  /** Packages that make a TLSSocket by themselves ask socket.ssl for this. */
  verifyError() { return this.handshake.problem; }

  get fd() { return -1; }
  get isTCP() { return Boolean(this._parentWrap._handle?.isTCP); }
  /** @returns {number} */
  get writeQueueSize() { return this._parentWrap._handle?.writeQueueSize ?? 0; }
  ref() { this._parentWrap.ref?.(); }
  unref() { this._parentWrap.unref?.(); }
  hasRef() { return this._parentWrap._referenced ?? false; }
  /** @param {boolean} enable */
  setNoDelay(enable) { this._parentWrap.setNoDelay?.(enable); }
  /** @type {(enable: boolean, seconds: number) => void} */
  setKeepAlive(enable, seconds) { this._parentWrap.setKeepAlive?.(enable, seconds * 1000); }
  /** @type {(out: object) => number} */
  getsockname(out) { return this._parentWrap._handle?.getsockname?.(out) ?? -1; }
  /** @type {(out: object) => number} */
  getpeername(out) { return this._parentWrap._handle?.getpeername?.(out) ?? -1; }
}

module.exports = { Link };
