'use strict';
const { log } = console;
const done = Promise.resolve();
let generation = 0;
(function count() { if (generation++ < 6) queueMicrotask(count); })();
const cases = {
  plain: done,
  passedThrough: done.catch(() => {}),
  thenable: Promise.resolve({ then: (f) => f() }),
  all: Promise.all([done, 1]),
  allOfNothing: Promise.all([]),
  allSettled: Promise.allSettled([done]),
  race: Promise.race([done]),
  any: Promise.any([done]),
  raceOfNothing: Promise.race([]),
  returned: (async () => done)(),
  awaited: (async () => await done)(),
  chained: done.then(() => done),
  finished: done.finally(() => {}),
};
for (const [name, promise] of Object.entries(cases)) promise.then(() => log(name, generation));
