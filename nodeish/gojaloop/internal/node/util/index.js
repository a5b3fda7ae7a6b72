// The module util. Most who load it want one function, so each part loads at its first use.
const { lazily } = require('../bootstrap/lazily.js');
const { promisify, callbackify, inherits, deprecate } = require('./wrappers.js');

module.exports = lazily({ promisify, callbackify, inherits, deprecate }, {
  format: () => require('./format.js').format,
  formatWithOptions: () => require('./format.js').formatWithOptions,
  inspect: () => require('./inspect.js').inspect,
  types: () => require('./types.js'),
  isDeepStrictEqual: () => require('./compare.js').isDeepStrictEqual,
  diff: () => require('./diff.js').diff,
  styleText: () => require('./text.js').styleText,
  stripVTControlCharacters: () => require('./text.js').stripVTControlCharacters,
  TextEncoder: () => require('../buffer/text.js').TextEncoder,
  TextDecoder: () => require('../buffer/text.js').TextDecoder,
  parseArgs: () => require('./parse_args.js').parseArgs,
  parseEnv: () => require('./parse_env.js').parseEnv,
  MIMEType: () => require('./mime.js').MIMEType,
  MIMEParams: () => require('./mime.js').MIMEParams,
  debuglog: () => require('./misc.js').debuglog,
  debug: () => require('./misc.js').debuglog,
  aborted: () => require('./misc.js').aborted,
  toUSVString: () => require('./misc.js').toUSVString,
  getCallSites: () => require('./misc.js').getCallSites,
  getSystemErrorMap: () => require('./misc.js').getSystemErrorMap,
  getSystemErrorName: () => require('./misc.js').getSystemErrorName,
  getSystemErrorMessage: () => require('./misc.js').getSystemErrorMessage,
  convertProcessSignalToExitCode: () => require('./misc.js').convertProcessSignalToExitCode,
  isArray: () => require('./misc.js').isArray,
  _extend: () => require('./misc.js').extend,
  setTraceSigInt: () => require('./misc.js').lacking.setTraceSigInt,
  transferableAbortSignal: () => require('./misc.js').lacking.transferableAbortSignal,
  transferableAbortController: () => require('./misc.js').lacking.transferableAbortController,
});
