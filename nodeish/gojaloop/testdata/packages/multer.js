'use strict';
const fs = require('node:fs');
const express = require('express');
const multer = require('multer');
const { request, serving } = require('./lib/loopback');

const app = express();
app.post('/disk', multer({ dest: 'uploads' }).single('file'), ({ body, file }, res) => {
  res.json([body, file.originalname, file.mimetype, file.size, fs.readFileSync(file.path, 'utf8').slice(-5)]);
});
app.post('/memory', multer().array('file'), ({ files }, res) => res.json(files.map((file) => file.buffer.length)));
app.post('/small', multer({ dest: 'refused', limits: { fileSize: 10 } }).single('file'));
app.use((error, _req, res, _next) => res.status(400).json([error.code, error.message]));

const body = [
  '--edge', 'Content-Disposition: form-data; name="user[name]"', '', 'Zoë',
  '--edge', 'Content-Disposition: form-data; name="file"; filename="a.txt"', 'Content-Type: text/plain', '', 'é line\n'.repeat(20000),
  '--edge--', '',
].join('\r\n');
serving(app, async (origin) => {
  for (const [path, sent] of [['/disk', body], ['/memory', body], ['/small', body], ['/memory', body.slice(0, 200)]]) {
    const response = await request(origin + path, { body: sent, headers: { 'content-type': 'multipart/form-data; boundary=edge' } });
    console.log(response.status, response.body.toString());
  }
  console.log(fs.readdirSync('uploads').length, fs.readdirSync('refused'));
});
