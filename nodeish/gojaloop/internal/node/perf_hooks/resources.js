// The timings of fetched resources, which a client such as undici reports.
const { Event } = require('../events/event.js');
const { asInterface } = require('../events/webidl.js');
const { setImmediate } = require('../timers/index.js');
const { PerformanceEntry, fieldsOf, permit } = require('./entries.js');
const { buffers, notify } = require('./timeline.js');

/**
 * The fetch standard's "fetch timing info".
 * @typedef {Record<string, number> & { finalConnectionTimingInfo?: Record<string, unknown> | null }} Timing
 */

// What the standard counts for the headers, whose true size it hides.
const headerSize = 300;
let capacity = 250;
/** @type {PerformanceEntry[]} */
let overflow = [];

/**
 * @param {Timing} timing
 * @param {unknown[]} rest the remaining arguments of markResourceTiming, from initiatorType on
 */
function attributesOf(timing, [initiatorType, , cacheMode = '', , responseStatus, deliveryType = '']) {
  const connection = timing.finalConnectionTimingInfo;
  const { encodedBodySize, decodedBodySize } = timing;
  return {
    initiatorType, nextHopProtocol: connection?.ALPNNegotiatedProtocol, workerStart: timing.finalServiceWorkerStartTime,
    redirectStart: timing.redirectStartTime, redirectEnd: timing.redirectEndTime, fetchStart: timing.postRedirectStartTime,
    domainLookupStart: connection?.domainLookupStartTime, domainLookupEnd: connection?.domainLookupEndTime,
    connectStart: connection?.connectionStartTime, connectEnd: connection?.connectionEndTime,
    secureConnectionStart: connection?.secureConnectionStartTime, requestStart: timing.finalNetworkRequestStartTime,
    responseStart: timing.finalNetworkResponseStartTime, responseEnd: timing.endTime,
    transferSize: cacheMode === 'local' ? 0 : headerSize + (cacheMode === 'validated' ? 0 : encodedBodySize),
    encodedBodySize, decodedBodySize, deliveryType, responseStatus,
  };
}

class PerformanceResourceTiming extends PerformanceEntry {}
for (const name of Object.keys(attributesOf({}, []))) {
  /** @this {PerformanceEntry} */
  const get = function () { return Reflect.get(fieldsOf(this), name); };
  Object.defineProperty(PerformanceResourceTiming.prototype, name, { get, configurable: true });
}
asInterface(PerformanceResourceTiming);

/**
 * Lets the listeners of performance make room for as long as they do so, and drops what then does not fit.
 * @param {import('../events/target.js').EventTarget} performance
 */
function offerOverflow(performance) {
  const room = () => Math.max(capacity - (buffers.resource?.length ?? 0), 0);
  for (let before = Infinity; overflow.length > 0 && overflow.length < before;) {
    before = overflow.length;
    if (room() === 0) performance.dispatchEvent(new Event('resourcetimingbufferfull'));
    buffers.resource = buffers.resource?.concat(overflow.splice(0, room()));
  }
  overflow = [];
}

/**
 * @param {import('../events/target.js').EventTarget} performance
 * @param {Timing} timing
 * @param {string} url
 * @param {unknown[]} rest
 */
function markResourceTiming(performance, timing, url, rest) {
  const { startTime, endTime } = timing;
  const entry = new PerformanceResourceTiming(permit, { name: url, entryType: 'resource', startTime, duration: endTime - startTime, ...attributesOf(timing, rest) });
  notify(entry);
  if (overflow.length === 0 && buffers.resource !== undefined && buffers.resource.length < capacity) buffers.resource.push(entry);
  else if (overflow.push(entry) === 1) setImmediate(offerOverflow, performance);
  return entry;
}

/** @param {number} size */
function setBufferSize(size) {
  capacity = size >>> 0;
}

module.exports = { PerformanceResourceTiming, markResourceTiming, setBufferSize };
