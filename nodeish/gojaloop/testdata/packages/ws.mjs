import { on, once } from 'node:events';
import { WebSocket, WebSocketServer } from 'ws';

for (const perMessageDeflate of [false, true]) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, path: '/chat', perMessageDeflate });
  server.on('connection', (socket) => socket.on('message', (data, binary) => socket.send(data, { binary })));
  await once(server, 'listening');
  const origin = `ws://127.0.0.1:${server.address().port}`;

  const client = new WebSocket(`${origin}/chat`, ['first', 'second']);
  const messages = on(client, 'message');
  await once(client, 'open');
  console.log(client.protocol, client.extensions, server.clients.size);
  client.send('Zo', { fin: false });
  for (const sent of ['ë', Buffer.alloc(200000, 'abc')]) {
    client.send(sent);
    const [data, binary] = (await messages.next()).value;
    console.log(data.length, binary, data.subarray(-4).toString());
  }
  client.ping('there?');
  console.log(String(await once(client, 'pong')));
  client.close(4000, 'done');
  console.log(String(await once(client, 'close')));

  console.log(String(await once(new WebSocket(`${origin}/other`), 'error')));
  await new Promise((resolve) => server.close(resolve));
}
