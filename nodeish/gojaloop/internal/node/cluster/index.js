// The module cluster, as a primary with no workers sees it.
const { lackChildProcesses } = require('../absent/index.js');

const facts = { isPrimary: true, isMaster: true, isWorker: false, workers: {}, settings: {}, SCHED_NONE: 1, SCHED_RR: 2 };

module.exports = lackChildProcesses(facts, 'cluster', 'Worker disconnect addListener emit fork off on once removeAllListeners removeListener setupMaster setupPrimary');
