'use strict';
const { log } = console;
const promises = {};
const nameOf = (promise) => Object.keys(promises).find((name) => promises[name] === promise);
function listener(reason, promise) {
  log('unhandled', reason, nameOf(promise));
  process.nextTick(log, 'tick after', reason);
  if (reason === 'a') promises.b.catch(() => log('b handled by the listener'));
}
process.on('unhandledRejection', listener).on('rejectionHandled', (promise) => log('handled late', nameOf(promise)));
for (const name of ['a', 'b', 'inTime']) promises[name] = Promise.reject(name);
promises.derived = Promise.reject('c').then(() => {});
queueMicrotask(() => process.nextTick(() => promises.inTime.catch(log)));
setImmediate(() => {
  promises.a.catch(log);
  promises.d = Promise.reject('d');
});
setImmediate(() => {
  process.off('unhandledRejection', listener);
  process.on('uncaughtException', (error, origin) => log(origin, error.name, error.code, error.message));
  for (const reason of [new RangeError('real'), 42, Symbol('s'), {}]) Promise.reject(reason);
});
