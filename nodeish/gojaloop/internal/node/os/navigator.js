// The global navigator.
const { illegalConstructor } = require('../errors/index.js');
const { asInterface } = require('../events/webidl.js');
const { arch, platform, version } = require('../process/index.js');
const binding = require('./binding');

// The one locale that Intl has by default.
const languages = Object.freeze(['en-US']);
/** @type {Record<string, string | undefined>} */
const webNames = { darwin: 'MacIntel', win32: 'Win32', x64: 'x86_64', ia32: 'i686' };

class Navigator {
  constructor() { throw illegalConstructor(); }
  get hardwareConcurrency() { return binding.parallelism(); }
  get language() { return languages[0]; }
  get languages() { return languages; }
  get userAgent() { return `Node.js/${parseInt(version.slice(1), 10)}`; }
  get platform() { return webNames[platform] ?? `${binding.type()} ${webNames[arch] ?? arch}`; }
}
asInterface(Navigator);

module.exports = { Navigator, navigator: Object.create(Navigator.prototype) };
