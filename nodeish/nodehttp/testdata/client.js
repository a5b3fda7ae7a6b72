// Asks the server at the given URL, which the PEM file vouches for, and prints what it says.
const [base, pem] = process.argv.slice(2);
const http = require(base.split(':')[0]);
const agent = new http.Agent({ keepAlive: true, maxSockets: 1, ca: require('fs').readFileSync(pem) });

const ask = (path, options = {}, send = (req) => req.end()) => new Promise((resolve) => {
  const req = http.request(base + path, { agent, ...options }, async (res) => {
    let body = '';
    for await (const chunk of res) body += chunk;
    console.log(res.statusCode, body, JSON.stringify(res.trailers), req.reusedSocket);
    setImmediate(resolve);
  });
  send(req);
});

(async () => {
  await ask('/a');
  await ask('/chunks');
  await ask('/a', { method: 'HEAD' });
  await ask('/collect', { method: 'POST', headers: { Expect: '100-continue' } }, (req) => req.on('continue', () => {
    req.write('up');
    req.addTrailers({ Sum: '7' });
    req.end('load');
  }));
  agent.destroy();
})();
