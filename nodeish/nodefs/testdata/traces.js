// The twins of the scenarios in trace_test.go.
const fs = require('fs');
const path = require('path');

const directory = fs.mkdtempSync(path.join(require('os').tmpdir(), 'traces'));
const at = (name) => path.join(directory, name);
fs.writeFileSync(at('abcde'), 'abcde');
process.on('exit', () => fs.rmSync(directory, { recursive: true }));

const failure = Object.assign(new Error(), { code: 'EIO' });
const watch = (s, log) => {
  for (const name of ['open', 'end', 'drain', 'finish', 'close']) s.on(name, () => log(name));
  return s.on('error', (err) => log('error', err.code));
};
const reader = (name, play) => (log) => {
  play(watch(fs.createReadStream(at(name), { highWaterMark: 2 }), log).on('data', (p) => log('data', p)));
};
const writer = (name, play) => (log) => {
  const s = watch(fs.createWriteStream(at(name), { highWaterMark: 2 }), log);
  log('wrote', s.write('abc'));
  play(s);
};

module.exports = {
  'read': reader('abcde', () => {}),
  'read a missing file': reader('missing', () => {}),
  'destroy a reader at once': reader('abcde', (s) => s.destroy()),
  'destroy a reader on open': reader('abcde', (s) => s.on('open', () => s.destroy(failure))),
  'destroy a reader on data': reader('abcde', (s) => s.on('data', () => s.destroy())),
  'write and end': writer('out', (s) => s.end()),
  'write and drain': writer('out', (s) => s.on('drain', () => s.end())),
  'write to a missing place': writer('missing/out', (s) => s.end()),
  'destroy a writer at once': writer('out', (s) => s.destroy(failure)),
  'close a watcher': (log) => {
    const w = fs.watch(directory).on('close', () => log('close'));
    queueMicrotask(() => log('microtask'));
    w.close();
    w.close();
    process.nextTick(() => log('tick'));
  },
};
