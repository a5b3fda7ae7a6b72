// One query and its reply, over the sockets of dgram and net, which check the permission.
const { Buffer } = require('../buffer/index.js');
const udp = require('../dgram/binding');
const { nextTick } = require('../process/index.js');
const { setTimeout, clearTimeout } = require('../timers/index.js');
const { decodeReply } = require('./binding');

/** @typedef {import('./binding').Server} Server */
/** @typedef {import('./binding').Reply | 'ETIMEOUT' | 'ECONNREFUSED' | 'EBADRESP' | Error} Outcome an Error is a denial */
/** @typedef {(query: Uint8Array, server: Server, local: string | undefined, done: (outcome: Outcome) => void) => () => void} Transport */

/** @param {unknown} error */
const outcomeOf = (error) => (error instanceof Error && Reflect.get(error, 'code') === 'ERR_ACCESS_DENIED' ? error : 'ECONNREFUSED');

/**
 * Each query has a port of its own, which a forger must guess along with the ID.
 * @type {Transport}
 */
const overUDP = (query, [address, port], local, done) => {
  const socket = udp.bind(local ?? (address.includes(':') ? '::' : '0.0.0.0'), 0, false, false, false, true);
  try {
    udp.connect(socket, address, port);
    udp.receive(socket, (error, data) => {
      const outcome = error ? outcomeOf(error) : decodeReply(query, new Uint8Array(data));
      if (outcome) done(outcome);
    });
    udp.send(socket, query, () => {});
  } catch (error) {
    nextTick(done, outcomeOf(error));
  }
  return () => udp.control(socket, 'close');
};

/** @type {Transport} */
const overTCP = (query, [host, port], localAddress, done) => {
  const socket = require('../net/index.js').connect({ host, port, localAddress });
  let received = Buffer.alloc(0);
  socket.on('error', (/** @type {unknown} */ error) => done(outcomeOf(error)));
  socket.on('close', () => done('ECONNREFUSED'));
  socket.on('data', (/** @type {Uint8Array} */ data) => {
    received = Buffer.concat([received, data]);
    const end = 2 + (received[0] << 8 | received[1]);
    if (received.length >= end) done(decodeReply(query, received.subarray(2, end)) ?? 'EBADRESP');
  });
  socket.write(Uint8Array.of(query.length >> 8, query.length, ...query));
  return () => { socket.destroy(); };
};

/**
 * Asks over UDP, and again over TCP if the reply was cut short.
 * @param {Uint8Array} query
 * @param {Server} server
 * @param {string | undefined} local
 * @param {number} timeout
 * @param {(outcome: Outcome) => void} done is called once, and later
 * @returns {() => void} a function that gives up, after which done is not called
 */
function exchange(query, server, local, timeout, done) {
  let stop = () => {};
  /** @param {Transport} transport */
  const start = (transport) => {
    let isOpen = true;
    let close = () => {};
    /** @param {Outcome} outcome */
    const finish = (outcome) => {
      if (!isOpen) return;
      stop();
      if (transport === overUDP && Array.isArray(outcome) && outcome[1]) start(overTCP);
      else done(outcome);
    };
    const timer = setTimeout(() => finish('ETIMEOUT'), timeout);
    stop = () => {
      isOpen = false;
      clearTimeout(timer);
      close();
    };
    try {
      close = transport(query, server, local, finish);
    } catch (error) {
      nextTick(finish, outcomeOf(error));
    }
  };
  start(overUDP);
  return () => stop();
}

module.exports = { exchange };
