// The controllers that a ReadableStream gives to its underlying source.
const { checkView } = require('../errors/checks.js');
const { illegalConstructor, invalidValue } = require('../errors/index.js');
const { ByteSource, Offer } = require('./byte_source.js');
const { DefaultSource } = require('./source.js');
const { faceFor, invalidState, publish, unwrapper } = require('./support.js');

const defaultOf = unwrapper(DefaultSource, 'ReadableStreamDefaultController');
const bytesOf = unwrapper(ByteSource, 'ReadableByteStreamController');
const offerOf = unwrapper(Offer, 'ReadableStreamBYOBRequest');

/** @type {<Core extends import('./source.js').Source>(source: Core) => Core} */
const open = (source) => {
  if (!source.isOpen) throw invalidState(source instanceof ByteSource && source.state !== 'readable' ? 'ReadableStream is already closed' : 'Controller is already closed');
  return source;
};

/**
 * Refuses a view whose memory cannot be taken away.
 * @type {(view: unknown, name: string) => asserts view is ArrayBufferView<ArrayBuffer>}
 */
const checkOwnView = (view, name) => {
  checkView(view, name);
  if (require('../util/types.js').isSharedArrayBuffer(view.buffer)) throw invalidValue(name, view, 'must not be backed by a SharedArrayBuffer');
  if (Object(view.buffer).detached) throw invalidState('Viewed ArrayBuffer is detached');
};

class ReadableStreamDefaultController {
  constructor() { throw illegalConstructor(); }
  get desiredSize() { return defaultOf(this).desiredSize; }
  close() { open(defaultOf(this)).close(); }
  /** @param {unknown} [chunk] */
  enqueue(chunk = undefined) { open(defaultOf(this)).enqueue(chunk); }
  /** @param {unknown} [reason] */
  error(reason = undefined) { defaultOf(this).error(reason); }
}

/** @param {unknown} request */
function liveSource(request) {
  const { source } = offerOf(request);
  if (source === null) throw invalidState('This BYOB request has been invalidated');
  return source;
}

class ReadableStreamBYOBRequest {
  constructor() { throw illegalConstructor(); }
  get view() { return offerOf(this).view; }

  /** @param {number} bytesWritten */
  respond(bytesWritten) {
    const source = liveSource(this);
    checkOwnView(offerOf(this).view, 'view');
    const count = Math.trunc(Number(bytesWritten));
    if (!(count >= 0)) throw invalidValue('bytesWritten', bytesWritten);
    source.respond(count);
  }

  /** @param {unknown} view */
  respondWithNewView(view) {
    const source = liveSource(this);
    checkOwnView(view, 'view');
    source.respond(view.byteLength, view);
  }
}

class ReadableByteStreamController {
  constructor() { throw illegalConstructor(); }

  get byobRequest() {
    const { offer } = bytesOf(this);
    return offer && (offer.face ??= faceFor(ReadableStreamBYOBRequest, offer));
  }

  get desiredSize() { return bytesOf(this).desiredSize; }
  close() { open(bytesOf(this)).close(); }

  /** @param {unknown} chunk */
  enqueue(chunk) {
    const source = bytesOf(this);
    checkOwnView(chunk, 'buffer');
    if (chunk.byteLength === 0) throw invalidState('chunk ArrayBuffer is zero-length or already detached');
    open(source).enqueue(chunk);
  }

  /** @param {unknown} [reason] */
  error(reason = undefined) { bytesOf(this).error(reason); }
}

publish(ReadableStreamDefaultController, []);
publish(ReadableByteStreamController, []);
publish(ReadableStreamBYOBRequest, ['view']);

module.exports = { ReadableByteStreamController, ReadableStreamBYOBRequest, ReadableStreamDefaultController, checkOwnView };
