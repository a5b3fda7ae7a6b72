// Whether this runtime is a worker. It is apart so that net and dgram can ask without loading the rest.

/** @type {{ share: import('./types').Share | null }} share is set in a worker, and asks the primary for a handle */
const role = { share: null };

module.exports = role;
