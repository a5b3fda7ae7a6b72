// node workloads.js NAME SIZE MILLISECONDS repeats a batch, first to warm up, and
// prints the time and the CPU that one operation took, in nanoseconds.
'use strict';
const assert = require('node:assert');
const fs = require('node:fs');

const sample = 'sample.bin';
const content = Buffer.alloc(4096, 'x');

function countTo(size, done) {
  let left = size;
  return () => {
    if (--left === 0) done(size);
  };
}

const chain = (schedule) => (size, done) => {
  let left = size;
  const step = () => (--left > 0 ? schedule(step) : done(size));
  schedule(step);
};

const atOnce = (schedule) => (size, done) => {
  const f = countTo(size, done);
  for (let i = 0; i < size; i++) schedule(f);
};

// The callback API, which is faster than fs.promises.
const inFlight = (start, right) => (size, done) => {
  const total = 20000;
  const finish = countTo(total, done);
  let started = size;
  const settled = (error, value) => {
    assert(!error && right(value));
    if (started < total) {
      started++;
      start(sample, settled);
    }
    finish();
  };
  for (let i = 0; i < size; i++) start(sample, settled);
};

const never = () => assert.fail('a cleared timer fired');
const increment = (n) => n + 1;

const batches = {
  'tick-chain': chain(process.nextTick),
  'tick-batch': atOnce(process.nextTick),
  'microtask-chain': chain(queueMicrotask),
  'microtask-batch': atOnce(queueMicrotask),
  'immediate-chain': chain(setImmediate),
  'immediate-batch': atOnce(setImmediate),
  'timer-clear'(size, done) {
    for (let i = 0; i < size; i++) clearTimeout(setTimeout(never, 10));
    done(size);
  },
  'timer-fire'(size, done) {
    const f = countTo(size, done);
    for (let i = 0; i < size; i++) setTimeout(f, 1 + (i % 10));
  },
  'promise-then'(size, done) {
    let p = Promise.resolve(0);
    for (let i = 0; i < size; i++) p = p.then(increment);
    p.then((n) => {
      assert(n === size);
      done(size);
    });
  },
  async 'promise-await'(size, done) {
    const one = Promise.resolve(1);
    let sum = 0;
    for (let i = 0; i < size; i++) sum += await one;
    assert(sum === size);
    done(size);
  },
  'file-stat': inFlight(fs.stat, (stats) => stats.size === content.length),
  'file-read': inFlight(fs.readFile, (data) => data.equals(content)),
};

const [name, size, milliseconds] = process.argv.slice(2);
const warmUp = 200;
let warm = false;
let operations = 0;
let start = performance.now();
let cpu;

function done(count) {
  operations += count;
  const elapsed = performance.now() - start;
  if (warm && elapsed >= Number(milliseconds)) {
    const { user, system } = process.cpuUsage(cpu);
    console.log(`${(elapsed * 1e6) / operations} ${((user + system) * 1e3) / operations} NaN`);
    return;
  }
  if (!warm && elapsed >= warmUp) [warm, operations, cpu, start] = [true, 0, process.cpuUsage(), performance.now()];
  setImmediate(next);
}

const next = () => batches[name](Number(size), done);
fs.writeFileSync(sample, content);
if (name.startsWith('file-')) {
  // Once a request has started the pool, the harness is told which thread runs the loop.
  fs.stat(sample, () => {
    console.log(process.pid);
    next();
  });
} else {
  next();
}
