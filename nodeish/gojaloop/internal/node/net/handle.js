// The _handle of a Socket or Server. Its members have Node's names, since some packages reach for them.
const binding = require('./binding');
const { systemError } = require('./support.js');

/** @typedef {import('./binding').Native} Native */
/** @typedef {import('./binding').Failure} Failure */
/** @typedef {import('./types.js').Address} Address */

const ignore = () => {};
const usualProbeDelay = 7200;
const longestProbeDelay = 32767;

/**
 * @param {Handle} handle
 * @param {ArrayBuffer | null} data
 * @param {Failure | undefined} failure
 */
function receive(handle, data, failure) { handle.onread(data, failure); }

/**
 * @param {Native} native
 * @param {boolean} remote
 * @param {Partial<Address>} out
 */
function describe(native, remote, out) {
  const found = binding.address(native, remote);
  if (found === undefined) return -1;
  [out.address, out.family, out.port] = found;
  return 0;
}

class Handle {
  /** @param {Native} native */
  constructor(native) {
    this.native = native;
    this.reading = false;
    this.referenced = true;
    /** @type {import('./types.js').Socket | null} */
    this.owner = null;
    /** @type {(this: Handle, data: ArrayBuffer | null, failure: Failure | undefined) => void} */
    this.onread = ignore;
    /** @type {(failure: Failure | undefined, connection?: Handle) => void} */
    this.onconnection = ignore;
  }

  /** The system's descriptors are not the script's. Node says the same on Windows. */
  get fd() { return -1; }
  get isTCP() { return binding.isTCP(this.native); }
  get bytesRead() { return binding.count(this.native, 'read'); }
  get bytesWritten() { return binding.count(this.native, 'written'); }
  get writeQueueSize() { return binding.count(this.native, 'queued'); }

  readStart() {
    this.reading = true;
    return binding.readStart(this.native, receive, this);
  }

  readStop() {
    this.reading = false;
    binding.readStop(this.native);
  }

  /** @param {number} backlog */
  listen(backlog) {
    return binding.listen(this.native, backlog, (failure, native) => this.onconnection(failure, failure ? undefined : new Handle(native)));
  }

  /** @param {() => void} [done] */
  close(done) { binding.close(this.native, done ?? ignore, false); }
  /** @param {() => void} [done] */
  reset(done) { return binding.close(this.native, done ?? ignore, true); }

  ref() {
    this.referenced = true;
    binding.ref(this.native);
  }

  unref() {
    this.referenced = false;
    binding.unref(this.native);
  }

  hasRef() { return this.referenced; }
  /** @param {Partial<Address>} out */
  getsockname(out) { return describe(this.native, false, out); }
  /** @param {Partial<Address>} out */
  getpeername(out) { return describe(this.native, true, out); }
  /** @param {boolean} enable */
  setNoDelay(enable) { binding.noDelay(this.native, enable); }

  /**
   * @param {boolean} enable
   * @param {number} seconds
   */
  setKeepAlive(enable, seconds) {
    binding.keepAlive(this.native, enable ? Math.min(seconds > 0 ? seconds : usualProbeDelay, longestProbeDelay) : 0);
  }
}

/** @param {Native} native what Adopt returns in Go */
const wrap = (native) => new Handle(native);

/**
 * Returns a handle that is ready to listen, or throws. A port of -1 makes the address a path.
 * @param {import('./types.js').Place} place
 * @returns {Handle}
 */
function bound(place) {
  const { address, port, fd } = place;
  if (fd !== undefined && fd >= 0) {
    const opened = binding.openFD(fd);
    if (Array.isArray(opened)) throw systemError(opened, 'listen');
    return wrap(opened);
  }
  if (!address) {
    try {
      return bound({ ...place, address: '::' });
    } catch (error) {
      // A port that is taken on IPv6 alone must not be served on IPv4 alone.
      if (Object(error).code === 'EADDRINUSE') throw error;
      return bound({ ...place, address: '0.0.0.0' });
    }
  }
  const handle = wrap(binding.open(port === -1));
  try {
    const failure = port === -1
      ? binding.bindPath(handle.native, address, place.readableAll, place.writableAll)
      : binding.bind(handle.native, address, port ?? 0, place.ipv6Only, place.reusePort);
    if (failure) throw systemError(failure, 'listen', address, port);
  } catch (error) {
    handle.close();
    throw error;
  }
  return handle;
}

module.exports = { Handle, wrap, bound };
