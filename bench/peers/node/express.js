'use strict';
const express = require('express');

const app = express();
app.get('/', (_request, response) => { response.type('text/plain').send('Hello, World!'); });
const server = app.listen(0, '127.0.0.1', 4096, () => {
  console.log(`listening on 127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`);
});
