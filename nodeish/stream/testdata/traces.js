// The twins of the scenarios in trace_test.go.
const { Readable, Writable, Duplex, pipeline } = require('stream');

const watch = (s, log, prefix = '') => {
  for (const name of ['end', 'drain', 'finish', 'close']) s.on(name, () => log(prefix + name));
  return s.on('error', (err) => log(prefix + 'error', err.code ?? err.message));
};
const idle = (highWaterMark = 4) => new Readable({ highWaterMark, read() {} });
// Completes each write on a later turn, and joins those that waited.
const slow = (log, options) => new Writable({
  highWaterMark: 4,
  writev(chunks, done) {
    log('write', Buffer.concat(chunks.map((c) => c.chunk)));
    setImmediate(done);
  },
  ...options,
});

module.exports = {
  'data flows from the next tick'(log) {
    const r = watch(idle(), log);
    log(r.push('ab'), r.push('cd'));
    r.push(null);
    r.on('data', (p) => log('data', p));
    process.nextTick(log, 'tick');
    queueMicrotask(() => log('microtask'));
    log('returned');
  },
  'a flowing stream emits within push'(log) {
    const r = watch(idle(), log).on('data', (p) => log('data', p));
    setImmediate(() => {
      log('pushed', r.push('abcdef'));
      r.push(null);
      log('pushed the end');
    });
  },
  'pause holds data'(log) {
    const r = watch(idle(), log).on('data', (p) => {
      log('data', p);
      r.pause();
      setImmediate(() => {
        log('resume');
        r.resume();
      });
    });
    r.push('a');
    r.push('b');
    r.push(null);
  },
  'a listener does not undo pause'(log) {
    const r = watch(idle(), log).pause().on('data', (p) => log('data', p));
    r.push('a');
    r.push(null);
    setImmediate(() => log('paused', r.isPaused(), r.readableLength));
  },
  'destroy discards unread data'(log) {
    const r = watch(idle(), log);
    r.push('a');
    r.destroy(new Error('first'));
    r.on('data', (p) => log('data', p));
    r.destroy(new Error('second'));
    log('destroyed', r.destroyed);
  },
  'push after the end'(log) {
    const r = watch(idle(), log);
    r.push(null);
    log(r.push('a'));
  },
  'unshift comes first'(log) {
    const r = watch(idle(), log);
    r.push('b');
    r.push(null);
    r.unshift('a');
    r.on('data', (p) => log('data', p));
  },
  'drain follows the last buffered write'(log) {
    const w = watch(slow(log), log).on('drain', () => w.end());
    for (const text of ['ab', 'c', 'de']) log(w.write(text), w.writableLength);
  },
  'end flushes and has no drain'(log) {
    const w = watch(slow(log, { final(done) { log('final'); setImmediate(done); } }), log);
    w.write('abcd');
    w.write('e');
    w.end();
    log('ended', w.writableEnded, w.writableFinished);
  },
  'writes that complete at once'(log) {
    const w = watch(new Writable({ highWaterMark: 4, write(p, _, done) { log('write', p); done(); } }), log);
    w.on('drain', () => w.end());
    log(w.write('ab'));
    w.write('cdefg');
    w.end();
    log('returned');
  },
  'cork joins writes'(log) {
    const w = watch(slow(log), log);
    w.cork();
    w.cork();
    w.write('a');
    w.uncork();
    w.write('b');
    log('corked');
    w.uncork();
    w.cork();
    w.write('c');
    w.end();
  },
  'destroy discards unsent data'(log) {
    const w = watch(slow(log, { destroy(err, done) { log('destroy'); setImmediate(done, new Error('late')); } }), log);
    w.write('a');
    w.write('b');
    w.destroy();
    log(w.write('c'));
  },
  'write after end'(log) {
    const w = watch(slow(log), log);
    w.end();
    log(w.write('a'));
  },
  'a write fails'(log) {
    const w = watch(new Writable({ write(p, _, done) { log('write', p); setImmediate(done, new Error('full')); } }), log);
    w.write('a');
    w.write('b');
    w.end();
  },
  'final fails'(log) {
    watch(slow(log, { final(done) { done(new Error('full')); } }), log).end();
  },
  'a duplex closes after both sides'(log) {
    const d = watch(new Duplex({ read() {}, write(p, _, done) { done(); } }), log).resume();
    d.push(null);
    setImmediate(() => {
      log('destroyed', d.destroyed);
      d.end();
    });
  },
  'a pipe waits for drain'(log) {
    const r = watch(idle(), log, 'src: ');
    for (const text of ['abcd', 'efgh', 'i', null]) r.push(text);
    pipeline(r, watch(slow(log), log), (err) => log('pipe: done', !err));
  },
  'a pipe carries an error forward'(log) {
    const r = watch(idle(), log, 'src: ');
    pipeline(r, watch(slow(log), log), (err) => log('pipe:', err.message));
    setImmediate(() => r.destroy(new Error('broken')));
  },
  'a pipe carries an error back'(log) {
    const r = watch(idle(), log, 'src: ');
    r.push('a');
    const w = watch(new Writable({ write(p, _, done) { done(new Error('full')); } }), log);
    pipeline(r, w, (err) => log('pipe:', err.message));
  },
  'a pipe notices an early close'(log) {
    const r = watch(idle(), log, 'src: ');
    const w = watch(slow(log), log);
    pipeline(r, w, (err) => log('pipe:', err.code));
    w.destroy();
  },
};
