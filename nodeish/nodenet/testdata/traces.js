// The twins of the scenarios in trace_test.go.
const net = require('net');

const watch = (s, log, who) => {
  for (const name of ['end', 'drain', 'finish', 'timeout', 'close']) s.on(name, () => log(`${who}: ${name}`));
  return s.on('error', (err) => log(`${who}: error`, err.code));
};
const logData = (s, log, who) => s.on('data', (p) => log(`${who}: data`, p));

// Calls f with both ends of a connection.
function pair(log, serverOptions, f) {
  const ends = {};
  const arrived = (who, socket) => {
    ends[who] = watch(socket, log, who);
    if (ends.client && ends.server) f(ends.client, ends.server, listener);
  };
  const listener = net.createServer(serverOptions, (socket) => {
    listener.close();
    arrived('server', socket);
  });
  listener.listen(0, '127.0.0.1', () => {
    const client = net.connect(listener.address().port, '127.0.0.1', () => arrived('client', client));
  });
}

module.exports = {
  'the end is answered with an end': (log) => pair(log, {}, (client, server, listener) => {
    listener.on('close', () => log('server: listener closed'));
    logData(client, log, 'client').end('ping');
    logData(server, log, 'server').on('end', () => server.write('pong'));
  }),
  'the end needs no consumer': (log) => pair(log, {}, (client) => client.end()),
  'unread data holds the end back': (log) => pair(log, {}, (client, server) => {
    client.end('ping');
    client.on('finish', () => setTimeout(() => {
      log('server: listening');
      logData(server, log, 'server');
    }, 5));
  }),
  'half open': (log) => pair(log, { allowHalfOpen: true }, (client, server) => {
    logData(client, log, 'client').end();
    server.on('end', () => setTimeout(() => server.end('late'), 1));
  }),
  "write after the peer's end": (log) => pair(log, {}, (client, server) => {
    client.end();
    server.on('finish', () => log('server: wrote', server.write('late')));
  }),
  'a write before destroy is sent': (log) => pair(log, {}, (client, server) => {
    logData(server, log, 'server');
    client.write('bye');
    client.destroy();
  }),
  'error is a tick and close follows immediates': (log) => pair(log, {}, (client) => {
    client.destroy(Object.assign(new Error(), { code: 'EIO' }));
    setImmediate(log, 'client: immediate');
    queueMicrotask(() => log('client: microtask'));
    process.nextTick(log, 'client: tick');
  }),
  'reset': (log) => pair(log, {}, (client) => client.resetAndDestroy()),
  'a timeout leaves the socket open': (log) => pair(log, {}, (client, server) => {
    logData(client, log, 'client');
    server.setTimeout(1).once('timeout', () => server.setTimeout(0).end('still here'));
  }),
  'a large write drains': (log) => pair(log, {}, (client, server) => {
    server.resume();
    log('client: wrote', client.write(Buffer.alloc(16 << 20)));
    client.on('drain', () => client.end());
  }),
};
