'use strict';
const fs = require('node:fs');
const serveStatic = require('serve-static');
const { request, serving, show } = require('./lib/loopback');

fs.mkdirSync('public/docs', { recursive: true });
const files = { 'docs/index.html': '<p>docs', 'é.css': 'p { color: red }', '.hidden': 'no', 'big.bin': Buffer.alloc(1 << 20, 'abc') };
for (const [name, content] of Object.entries(files)) {
  fs.writeFileSync(`public/${name}`, content);
  fs.utimesSync(`public/${name}`, 1e9, 1e9);
}
const serve = serveStatic('public', { maxAge: '1h', fallthrough: false });

serving((req, res) => serve(req, res, (error) => res.writeHead(error.status).end()), async (origin) => {
  const { etag } = await show(`${origin}/é.css`);
  await show(`${origin}/é.css`, { headers: { 'if-none-match': etag } });
  await show(`${origin}/big.bin`, { headers: { range: 'bytes=70000-70004' } });
  await show(`${origin}/big.bin`, { method: 'HEAD' });
  console.log((await request(`${origin}/big.bin`)).body.equals(files['big.bin']));
  for (const path of ['/docs', '/docs/', '/.hidden', '/nothing', '/../outside']) await show(origin, { path });
});
