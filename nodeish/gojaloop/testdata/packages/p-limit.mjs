import { AsyncLocalStorage } from 'node:async_hooks';
import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';

const limit = pLimit(2);
const storage = new AsyncLocalStorage();
console.log(await Promise.all([1, 2, 3, 4, 5].map((n) => storage.run(n, () => limit(async () => {
  console.log('start', storage.getStore(), limit.activeCount, limit.pendingCount);
  await setImmediate();
  return n * n;
})))));
