'use strict';
const { log } = console;
const fs = require('fs');
const { promisify } = require('util');
const sleep = require('timers/promises').setTimeout;
const file = `${process.argv[2]}/naïve 文件.txt`;
const show = (e) => log(e.code, e.syscall, e.path, e.errno < 0, e.message.replace(e.path, 'PATH'));
for (const misuse of [() => fs.readFile(file), () => fs.stat(1n, log), () => fs.writeFile(file, 1, log),
  () => fs.readFile('a\0', log), () => fs.readFile(file, 'morse', log)]) {
  try { misuse(); } catch (error) { log(error.code); }
}
fs.writeFile(file, 'héllo', (...results) => {
  log(results);
  fs.readFile(file, (error, data) => {
    log(error, data, data.toString());
    setTimeout(rest);
    setImmediate(log, 'immediate');
    queueMicrotask(() => log('microtask'));
    process.nextTick(log, 'tick');
  });
});
async function rest() {
  const stats = await promisify(fs.stat)(file);
  log(stats.size, stats.isFile(), stats.isDirectory(), stats.mtime instanceof Date, await sleep(1, 'slept'));
  for (const encoding of ['utf8', 'hex', 'base64', 'latin1', 'ascii']) log(await fs.promises.readFile(file, { encoding }));
  await fs.promises.writeFile(file, new Uint8Array([0, 104, 105]).subarray(1));
  log(await fs.promises.readFile(file, 'utf-8'));
  await fs.promises.readFile(`${file}.missing`).catch((e) => show({ ...e, path: undefined, message: e.message.split(" '")[0] }));
  fs.stat('missing', (error) => {
    show(error);
    fs.writeFile('missing/file', '', show);
  });
}
