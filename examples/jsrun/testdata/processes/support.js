'use strict';
const { once } = require('node:events');
const net = require('node:net');

/** Returns all that a server says to one connection, to a port on loopback or to a path. */
async function ask(where, text = '') {
  const socket = typeof where === 'number' ? net.connect(where, '127.0.0.1') : net.connect(where);
  if (text) socket.write(text);
  return (await socket.setEncoding('utf8').toArray()).join('');
}

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

const next = async (emitter, name) => (await once(emitter, name))[0];
const check = (test) => test().then(() => console.log('ok'));

module.exports = { ask, check, listening, next };
