// The module os.
const { checkInteger } = require('../errors/checks.js');
const process = require('../process/index.js');
const binding = require('./binding');

const { platform, arch } = process;
const windows = platform === 'win32';
const env = () => require('../process/env.js').env;

/**
 * Gives a system's error the form that this module's errors have in Node.
 * @template Result
 * @param {string} syscall
 * @param {() => Result} call
 */
function asking(syscall, call) {
  try {
    return call();
  } catch (error) {
    if (!(error instanceof Error && 'errno' in error && 'code' in error)) throw error;
    const { errno, code } = error;
    const message = error.message.slice(`${code}: `.length);
    const details = { name: 'SystemError', info: { errno, code, message, syscall }, errno, syscall };
    throw require('../errors/index.js').codedError(Error, 'ERR_SYSTEM_ERROR', `A system error occurred: ${syscall} returned ${code} (${message})`, details);
  }
}

function tmpdir() {
  const { TMPDIR, TMP, TEMP, SystemRoot, windir } = env();
  if (windows) return (TEMP || TMP || `${SystemRoot || windir || 'C:\\Windows'}\\temp`).replace(/([^:])\\$/, '$1');
  return (TMPDIR || TMP || TEMP || '/tmp').replace(/(.)\/$/, '$1');
}

/** @param {{ encoding?: string } | null} [options] */
function userInfo(options) {
  const [uid, gid, username, homedir, shell] = asking('uv_os_get_passwd', binding.user);
  const encoding = options?.encoding;
  /** @param {string} text */
  const encode = (text) => {
    if (typeof encoding !== 'string') return text;
    const { Buffer } = require('../buffer/index.js');
    const bytes = Buffer.from(text);
    return encoding === 'buffer' ? bytes : bytes.toString(Buffer.isEncoding(encoding) ? encoding : 'utf8');
  };
  return { __proto__: null, uid, gid, username: encode(username), homedir: encode(homedir), shell: windows ? null : encode(shell) };
}

function networkInterfaces() {
  /** @type {Record<string, object[]>} */
  const interfaces = {};
  for (const [name, address, netmask, bits, mac, internal, scopeid] of asking('uv_interface_addresses', binding.addresses)) {
    const isV6 = address.includes(':');
    if (!Object.hasOwn(interfaces, name)) interfaces[name] = [];
    interfaces[name].push({ address, netmask, family: isV6 ? 'IPv6' : 'IPv4', mac, internal, cidr: `${address}/${bits}`, ...isV6 ? { scopeid } : {} });
  }
  return interfaces;
}

/** @param {unknown} [pid] */
function getPriority(pid = 0) {
  checkInteger(pid, 'pid', -(2 ** 31), 2 ** 31 - 1);
  return asking('uv_os_getpriority', () => binding.priority(pid));
}

/** @param {unknown[]} args the process, which may be left out, and the priority */
function setPriority(...args) {
  const [pid, priority] = args[1] === undefined ? [0, args[0]] : args;
  checkInteger(pid, 'pid', -(2 ** 31), 2 ** 31 - 1);
  checkInteger(priority, 'priority', -20, 19);
  asking('uv_os_setpriority', () => binding.setPriority(pid, priority));
}

// Each of these also converts to its result, as in `${os.hostname}`.
const facts = {
  arch: () => arch,
  platform: () => platform,
  type: () => binding.type(),
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] === 1 ? 'LE' : 'BE'),
  availableParallelism: () => binding.parallelism(),
  tmpdir,
  homedir: () => env()[windows ? 'USERPROFILE' : 'HOME'] ?? asking('uv_os_homedir', binding.user)[3],
  hostname: () => binding.hostname(),
  release: () => binding.uname()[0],
  version: () => binding.uname()[1],
  machine: () => binding.uname()[2],
  uptime: () => asking('uv_uptime', binding.uptime),
  freemem: () => binding.memory()[0],
  totalmem: () => binding.memory()[1],
};
for (const fact of Object.values(facts)) Object.assign(fact, { [Symbol.toPrimitive]: () => fact() });

const os = {
  ...facts, getPriority, networkInterfaces, setPriority, userInfo,
  cpus: () => binding.cpus().map(([model, speed, user, nice, sys, idle, irq]) => ({ model, speed, times: { user, nice, sys, idle, irq } })),
  loadavg: () => binding.loadAverage(),
  constants: require('./constants.js'),
  EOL: windows ? '\r\n' : '\n',
  devNull: windows ? '\\\\.\\nul' : '/dev/null',
};
Object.defineProperties(os, { constants: { writable: false }, EOL: { writable: false }, devNull: { writable: false } });

module.exports = os;
