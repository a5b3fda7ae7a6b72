// Answers with JSON, once to fetch and once to http.get.
import http from 'node:http';

const server = http.createServer({ keepAliveTimeout: 60000 }, (request, response) => {
  response.writeHead(200, { 'Content-Type': 'application/json' });
  response.end(JSON.stringify({ path: request.url }));
});

server.listen(0, '127.0.0.1', async () => {
  const origin = `http://127.0.0.1:${server.address().port}`;
  console.log(await (await fetch(`${origin}/one`)).json());
  http.get(`${origin}/two`, (response) => {
    console.log(response.statusCode, response.headers['content-type']);
    response.setEncoding('utf8').on('data', console.log).on('end', () => server.close());
  });
});
