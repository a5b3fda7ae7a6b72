'use strict';
const superagent = require('superagent');
const { peer, serving } = require('./lib/loopback');

serving(peer, async (origin) => {
  const { status, type, headers, body } = await superagent.post(`${origin}/echo`).auth('zoe', 'secret').query({ a: 1 }).send({ name: 'Zoë' });
  console.log(status, type, headers['set-cookie'], body);
  console.log((await superagent.agent().get(`${origin}/moved`)).body, (await superagent.get(`${origin}/gzip`)).text.length);
  const upload = await superagent.post(`${origin}/echo`).field('name', 'Zoë').attach('file', Buffer.from('text'), 'a.txt');
  console.log(upload.body.body.split('\r\n').filter((line) => !line.startsWith('--')));
  const report = (error) => console.log(error.status, error.code, error.message);
  await superagent.get(`${origin}/missing`).catch(report);
  await superagent.get(`${origin}/broken`).retry(1).catch(report);
  await superagent.get(`${origin}/silent`).timeout(20).catch(report);
});
