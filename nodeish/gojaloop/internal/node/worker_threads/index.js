// The module worker_threads, as the only thread sees it.
const { lackOther } = require('../absent/index.js');

const facts = {
  isMainThread: true, isInternalThread: false, threadId: 0, threadName: '', parentPort: null, workerData: null, resourceLimits: {},
  SHARE_ENV: Symbol.for('nodejs.worker_threads.SHARE_ENV'),
};

module.exports = lackOther(facts, 'worker_threads', 'BroadcastChannel MessageChannel MessagePort Worker getEnvironmentData isMarkedAsUntransferable ' +
  'markAsUncloneable markAsUntransferable moveMessagePortToContext postMessageToThread receiveMessageOnPort setEnvironmentData');
