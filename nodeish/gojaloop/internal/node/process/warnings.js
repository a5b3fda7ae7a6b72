// process.emitWarning, and the listener that prints warnings.
const { checkString } = require('../errors/checks.js');
const binding = require('./binding');
const { process } = require('./object.js');

/**
 * @param {unknown} warning
 * @param {unknown[]} rest options, or some of type, code and the function above which the stack starts
 */
function emitWarning(warning, ...rest) {
  const [first] = rest;
  const functionAt = rest.findIndex((value) => typeof value === 'function');
  const [listedType, listedCode] = functionAt < 0 ? rest : rest.slice(0, functionAt);
  const hasOptions = typeof first === 'object' && first !== null && !Array.isArray(first);
  /** @type {{ type?: unknown, code?: unknown, ctor?: unknown, detail?: unknown }} */
  const { type, code, ctor, detail } = hasOptions ? first : { type: listedType, code: listedCode, ctor: rest[functionAt] };
  if (type !== undefined) checkString(type, 'type');
  if (code !== undefined) checkString(code, 'code');
  const error = typeof warning === 'string' ? new Error(warning) : warning;
  if (!(error instanceof Error)) throw require('../errors/index.js').invalidType('warning', ['Error', 'string'], warning);
  if (error !== warning) {
    Object.assign(error, { name: type || 'Warning' }, code === undefined ? {} : { code }, typeof detail === 'string' ? { detail } : {});
    Error.captureStackTrace(error, typeof ctor === 'function' ? ctor : Reflect.get(process, 'emitWarning'));
  }
  const isDeprecation = error.name === 'DeprecationWarning';
  if ((isDeprecation && process.noDeprecation) || process._exiting) return;
  if (isDeprecation && process.throwDeprecation) binding.nextTick(() => { throw error; });
  else binding.nextTick(() => process.emit('warning', error));
}

/** @param {unknown} warning */
function print(warning) {
  if (!(warning instanceof Error) || require('./env.js').env.NODE_NO_WARNINGS === '1') return;
  const isDeprecation = warning.name === 'DeprecationWarning';
  if (isDeprecation && process.noDeprecation) return;
  const traced = process.traceProcessWarnings || (isDeprecation && process.traceDeprecation);
  const code = 'code' in warning && warning.code ? `[${warning.code}] ` : '';
  const detail = 'detail' in warning && typeof warning.detail === 'string' ? `${warning.detail}\n` : '';
  const text = (traced && warning.stack) || Error.prototype.toString.call(warning);
  const report = `(node:${binding.identity()[2]}) ${code}${text}\n${detail}`;
  if (!redirect(report)) require('./stdio.js').writeStderr(report);
}

/**
 * Returns whether report has gone to the file that NODE_REDIRECT_WARNINGS names.
 * @param {string} report
 */
function redirect(report) {
  const file = require('./env.js').env.NODE_REDIRECT_WARNINGS;
  if (!file) return false;
  try {
    Object(require('../fs/index.js')).appendFileSync(file, report);
    return true;
  } catch {
    return false;
  }
}

module.exports = { emitWarning, print };
