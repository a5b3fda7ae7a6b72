// The module worker_threads, as the only thread sees it.
const { lack } = require('../errors/index.js');

const facts = {
  isMainThread: true, isInternalThread: false, threadId: 0, threadName: '', parentPort: null, workerData: null, resourceLimits: {},
  SHARE_ENV: Symbol.for('nodejs.worker_threads.SHARE_ENV'),
  markAsUncloneable: (/** @type {unknown} */ value) => require('../language/clone.js').markAsUncloneable(value),
};

module.exports = lack(facts, 'worker_threads', [
  'BroadcastChannel', 'MessageChannel', 'MessagePort', 'Worker', 'getEnvironmentData', 'isMarkedAsUntransferable', 'markAsUntransferable',
  'moveMessagePortToContext', 'postMessageToThread', 'receiveMessageOnPort', 'setEnvironmentData',
]);
