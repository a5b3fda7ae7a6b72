'use strict';
const { once } = require('node:events');
const http = require('node:http');
const { Readable } = require('node:stream');
const zlib = require('node:zlib');
const compression = require('compression');
const { request, serving } = require('./lib/loopback');

const lines = Array.from({ length: 200 }, (_, i) => `line é ${i}\n`.repeat(100));
const compress = compression();
const handler = (req, res) => compress(req, res, () => {
  res.setHeader('content-type', 'text/plain');
  if (req.url === '/short') return res.end('short');
  if (req.url === '/long') return Readable.from(lines).pipe(res);
  res.write('an event');
  return res.flush();
});

serving(handler, async (origin) => {
  const decoders = { gzip: zlib.gunzipSync, deflate: zlib.inflateSync, br: zlib.brotliDecompressSync, identity: (body) => body };
  for (const [encoding, decode] of Object.entries(decoders)) {
    const { headers, body } = await request(`${origin}/long`, { headers: { 'accept-encoding': encoding } });
    console.log(headers['content-encoding'], headers.vary, body.length < 20000, decode(body).toString() === lines.join(''));
  }
  const headers = { 'accept-encoding': 'gzip' };
  console.log((await request(`${origin}/short`, { headers })).body.toString());
  const [events] = await once(http.get(`${origin}/events`, { headers }), 'response');
  console.log(String(await once(events.pipe(zlib.createGunzip()), 'data')));
  events.destroy();
});
