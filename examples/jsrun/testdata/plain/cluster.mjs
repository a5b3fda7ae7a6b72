// Workers share the port of an HTTP server, and the primary sees them exit.
import cluster from 'node:cluster';
import http from 'node:http';

if (cluster.isPrimary) {
  let starting = 2;
  for (let i = 0; i < starting; i++) cluster.fork();
  cluster.on('listening', async (_, { port }) => {
    if (--starting > 0) return;
    console.log(await (await fetch(`http://127.0.0.1:${port}`)).text());
    cluster.disconnect();
  });
  cluster.on('exit', (worker, code) => console.log('exit', code, worker.process.pid > 0));
} else {
  http.createServer((_, response) => {
    response.writeHead(200);
    response.end('from a worker');
  }).listen(0, '127.0.0.1');
}
