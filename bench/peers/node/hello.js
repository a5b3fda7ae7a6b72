'use strict';
const body = 'Hello, World!';
const header = { 'Content-Type': 'text/plain', 'X-Pid': String(process.pid), 'Content-Length': body.length };
const server = require('node:http').createServer((request, response) => {
  response.writeHead(200, header).end(body);
});
server.keepAliveTimeout = 60_000; // a slow server must not drop the first idle connection before it answers the last
server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }, () => {
  console.log(`listening on 127.0.0.1:${server.address().port}`);
});
