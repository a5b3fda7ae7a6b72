// Pipes one file through gzip to another, and prints the process's peak resident size in KiB.
const fs = require('node:fs');
const { pipeline } = require('node:stream');
const { createGzip } = require('node:zlib');

const [source, target] = process.argv.slice(2);

pipeline(fs.createReadStream(source), createGzip(), fs.createWriteStream(target), (/** @type {unknown} */ error) => {
  if (error) throw error;
  console.log(/VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))?.[1]);
});
