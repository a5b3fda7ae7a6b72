import { Readable } from 'node:stream';
import fetch, { Blob, FormData } from 'node-fetch';
import { peer, serving } from './lib/loopback.js';

await serving(peer, async (origin) => {
  const response = await fetch(`${origin}/moved`);
  console.log(response.status, response.statusText, response.redirected, response.headers.raw()['set-cookie'], await response.json());
  for (const body of ['Zoë', new URLSearchParams({ a: 'é' }), Readable.from(['a', 'b']), new Blob(['a blob'])]) {
    console.log(await (await fetch(`${origin}/echo`, { method: 'POST', body })).json());
  }
  const form = new FormData();
  form.set('name', 'Zoë');
  console.log((await (await fetch(`${origin}/echo`, { method: 'POST', body: form })).json()).body.includes('name="name"\r\n\r\nZoë'));
  console.log((await (await fetch(`${origin}/gzip`)).text()).length, (await fetch(`${origin}/missing`)).ok);
  const report = (error) => console.log(error.name, error.type, error.code);
  await fetch(`${origin}/broken`).catch(report);
  await fetch(`${origin}/silent`, { signal: AbortSignal.timeout(20) }).catch(report);
});
