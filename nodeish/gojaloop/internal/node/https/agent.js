// https.Agent.
const http = require('../http/agent.js');
const { define, derive } = require('../stream/support.js');

/** @typedef {import('../http/client_types.js').Agent} Instance */
/** @typedef {import('../http/client_types.js').AgentOptions} Options */

const Agent = /** @type {typeof import('../http/client_types.js').Agent} */ (derive(
  /** @type {(this: Instance, options?: Options & { maxCachedSessions?: number }) => unknown} */
  function Agent(options) {
    if (!(this instanceof Agent)) return Reflect.construct(Agent, [options]);
    Reflect.apply(http.Agent, this, [{ ...options, defaultPort: options?.defaultPort ?? 443, protocol: options?.protocol ?? 'https:' }]);
    Object.assign(this, { maxCachedSessions: options?.maxCachedSessions ?? 100 });
    return undefined;
  },
  http.Agent,
));

/** Requests share a connection only if they agree on these, which are in the order of Node's names. */
const distinguishing = [
  'ca', 'cert', 'clientCertEngine', 'ciphers', 'key', 'pfx', 'rejectUnauthorized', 'servername', 'minVersion', 'maxVersion', 'secureProtocol',
  'crl', 'honorCipherOrder', 'ecdhCurve', 'dhparam', 'secureOptions', 'sessionIdContext', 'sigalgs', 'privateKeyIdentifier', 'privateKeyEngine',
];
/** And on these, or a request would get a connection that its own checks never saw. */
const distinguishingToo = ['checkServerIdentity', 'secureContext', 'allowPartialTrustChain', 'pskCallback'];

/** @type {WeakMap<object, number>} */
const identities = new WeakMap();
let lastIdentity = 0;

/** @type {(value: unknown) => string} */
function spell(value) {
  if (value === undefined || value === null) return '';
  if (Array.isArray(value)) return value.map(spell).join() || '[]';
  if (ArrayBuffer.isView(value)) return require('../tls/settings.js').textOf(value, 'value');
  if (typeof value !== 'object' && typeof value !== 'function') return String(value);
  if ('pem' in value) return spell(value.pem);
  if (!identities.has(value)) identities.set(value, ++lastIdentity);
  return `#${identities.get(value)}`;
}

define(Agent.prototype, {
  /** @param {unknown[]} args options, after a port and a host if wanted; then a callback */
  createConnection(...args) {
    const [port, host] = args;
    const options = { ...Object(args.find((each) => typeof each === 'object' && each !== null)) };
    if (typeof port === 'number') options.port = port;
    if (typeof host === 'string') options.host = host;
    const callback = args.at(-1);
    return require('../tls/socket.js').connect(options, typeof callback === 'function' ? callback : undefined);
  },

  getName(options = {}) {
    const values = { ...Object(options), servername: options.servername === options.host ? '' : options.servername };
    const further = distinguishingToo.filter((name) => values[name]).map((name) => `${name}=${spell(values[name])}`);
    return [http.Agent.prototype.getName.call(this, options), ...distinguishing.map((name) => spell(values[name])), ...further].join(':');
  },
});

module.exports = { Agent };
