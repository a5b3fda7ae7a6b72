import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import axios from 'axios';
import { peer, serving } from './lib/loopback.js';

await serving(peer, async (baseURL) => {
  const client = axios.create({ baseURL, auth: { username: 'zoe', password: 'secret' } });
  const { status, headers, data } = await client.post('/echo', { name: 'Zoë' }, { params: { a: [1, 2] } });
  console.log(status, headers['set-cookie'], data);
  console.log((await client.put('/echo', Readable.from(['a', 'b']))).data);
  console.log((await client.postForm('/echo', { name: 'Zoë' })).data.body.includes('name="name"\r\n\r\nZoë'));
  console.log((await client.get('/moved')).data, (await client.get('/gzip')).data.length);
  console.log(await text((await client.get('/echo', { responseType: 'stream' })).data));
  console.log((await client.post('/echo', { by: 'fetch' }, { adapter: 'fetch' })).data);
  const report = (error) => console.log(error.code, error.message, error.response?.data);
  await client.get('/missing').catch(report);
  await client.get('/broken').catch(report);
  await client.get('/silent', { timeout: 20 }).catch(report);
  await client.get('/silent', { signal: AbortSignal.timeout(20) }).catch(report);
});
