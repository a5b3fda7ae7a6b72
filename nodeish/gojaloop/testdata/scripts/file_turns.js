'use strict';
const { readFile, writeFile } = require('fs').promises;
const stall = require('./lib/stall');

// The stalls let each step of the read end before the next poll.
let turns = 0;
let counting = true;
require('fs').readFile(__filename, async () => {
  counting = false;
  console.log(turns >= 3);
  const file = `${process.argv[2]}/sized`;
  for (const size of [0, 1, 512 * 1024, 1024 * 1024 + 1]) {
    const written = Buffer.alloc(size, 'abc');
    await writeFile(file, written);
    console.log(written.equals(await readFile(file)));
  }
});
(function count() {
  stall(3);
  setImmediate(() => {
    turns++;
    if (counting) count();
  });
})();
