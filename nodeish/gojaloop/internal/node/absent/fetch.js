// The global fetch, which needs the network.
const { fetch: refuse } = /** @type {{ fetch: () => never }} */ (require('./index.js').lackNetwork({}, 'globalThis', 'fetch'));

module.exports = { fetch: async () => refuse() };
