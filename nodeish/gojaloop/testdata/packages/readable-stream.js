'use strict';
const { Readable, Transform, pipeline } = require('readable-stream');
const { createReadStream, createWriteStream } = require('node:fs');

const loud = new Transform({ transform: (chunk, _encoding, done) => done(null, String(chunk).toUpperCase()) });
const lines = Readable.from([1, 2, 3, 4]).filter((n) => n % 2).map(async (n) => `line ${n}\n`);
pipeline(lines, loud, createWriteStream('lines.txt'), async (error) => {
  console.log(error);
  for await (const chunk of new Readable().wrap(createReadStream('lines.txt'))) console.log(String(chunk));
});
