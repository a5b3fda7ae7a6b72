'use strict';
const { log } = console;
const data = Buffer.from('héllo\nworld');
log(Buffer.isBuffer(data), Buffer.isBuffer(new Uint8Array(1)), Buffer.byteLength('é'), Buffer.byteLength(data), JSON.stringify(data.slice(0, 2)));
log(data.slice(-5).toString(), data.subarray(1, 3), data.map((byte) => byte & 1).slice(0, 2), data.toString('UTF8', 1, 3));
log(data.indexOf('\n'), data.indexOf('o', 6), data.indexOf(0x6c, -3), data.indexOf('6c', 'hex'), data.includes('é'), data.includes('x'));
for (const encoding of ['latin1', 'ascii', 'UTF-16LE', 'hex', 'base64', 'base64url']) {
  const text = data.subarray(1, 7).toString(encoding);
  log(escape(text), Buffer.from(text, encoding));
}
data.slice(0, 1)[0] = 0x48;
log(`${data}`);

Promise.resolve('a').then(Buffer.from).then(log);
Promise.resolve('older job').then(log);

const { readFile, writeFile } = require('fs/promises');
const file = `${process.argv[2]}/log`;
(async () => {
  await writeFile(file, data.subarray(0, 3));
  await writeFile(file, '21', { flag: 'a', encoding: 'hex' });
  log(await readFile(file, 'utf8'));
})();
