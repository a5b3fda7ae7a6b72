// The twin of routes in helpers_test.go. It prints its port. Given a PEM file, it speaks HTTPS.
const pem = process.argv[2] && require('fs').readFileSync(process.argv[2]);

function routes(req, res) {
  switch (req.url) {
    case '/echo':
      return req.pipe(res);
    case '/collect': {
      let body = '';
      req.on('data', (chunk) => (body += chunk));
      return req.on('end', () => res.end(`${body}|${req.trailers.sum ?? ''}`));
    }
    case '/chunks':
      res.addTrailers({ Sum: '2' });
      return res.write('one', () => res.end('two')); // Node 26 joins the writes of one tick
    case '/later':
      return setTimeout(() => res.end('later'), 5);
    case '/204':
      res.statusCode = 204;
      return res.end('dropped');
    case '/close':
      res.setHeader('Connection', 'close');
      return res.end('bye');
    case '/hints':
      res.writeEarlyHints({ link: '</a>; rel=preload' });
      return res.end('hinted');
    case '/empty':
      return res.end();
    default:
      return res.end(req.url);
  }
}

const server = require(pem ? 'https' : 'http').createServer({ key: pem, cert: pem }, routes);
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
