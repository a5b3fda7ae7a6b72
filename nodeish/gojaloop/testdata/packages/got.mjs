import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import got from 'got';
import { peer, serving } from './lib/loopback.js';

await serving(peer, async (prefixUrl) => {
  const retry = { limit: 1, backoffLimit: 1, noise: 0 };
  const client = got.extend({ prefixUrl, retry, hooks: { beforeRetry: [(error, count) => console.log('retry', error.code, count)] } });
  console.log(await client.post('echo', { json: { name: 'Zoë' }, searchParams: { a: 1 } }).json());
  const { statusCode, redirectUrls, headers, body, ip } = await client('moved');
  console.log(statusCode, redirectUrls.length, headers['set-cookie'], body, ip);
  console.log((await client('gzip').text()).length);
  console.log(await text(Readable.from(['a', 'b']).pipe(client.stream.put('echo'))));
  const report = (error) => console.log(error.name, error.code, error.response?.body);
  await client('missing').catch(report);
  await client('broken').catch(report);
  await client('silent', { timeout: { response: 20 } }).catch(report);
});
