'use strict';
const { utimesSync, writeFileSync } = require('node:fs');
const express = require('express');
const { serving, request, show } = require('./lib/loopback');

const users = express.Router();
users.get('/:id', (req, res) => res.cookie('seen', 'é').json({ id: req.params.id, query: req.query, ip: req.ip }));
users.post('/', async (req, res) => res.status(201).send(await req.body));
const app = express().use(express.json({ limit: 100 }), express.urlencoded()).use('/users', users);
app.get('/old', (_req, res) => res.redirect(301, '/users/1'));
app.get('/file', (_req, res) => res.download('report.txt', 'résumé.txt'));
app.get('/fails', () => Promise.reject(new RangeError('too far')));
app.use((error, _req, res, _next) => res.status(error.status ?? 500).send(`${error.name} ${error.type}`));
writeFileSync('report.txt', 'a report');
utimesSync('report.txt', 1e9, 1e9);

serving(app, async (origin) => {
  const { etag } = await show(`${origin}/users/Zo%C3%AB?a=1&a=2`);
  console.log((await request(`${origin}/users/Zo%C3%AB?a=1&a=2`, { headers: { 'if-none-match': etag } })).status);
  for (const body of ['{"name":"Zoë"}', '{', `[${' '.repeat(200)}]`]) {
    await show(`${origin}/users`, { body, headers: { 'content-type': 'application/json' } });
  }
  await show(`${origin}/users`, { body: 'a=1&b=%C3%A9', headers: { 'content-type': 'application/x-www-form-urlencoded' } });
  await show(`${origin}/users/1`, { method: 'HEAD' });
  for (const path of ['/old', '/file', '/fails', '/nothing']) await show(origin + path);
});
