// Runs what Node's command line can ask for. gojaloop.Command gives the meaning of each part.
const { lazily } = require('../bootstrap/lazily.js');
const process = require('../process/index.js');
const binding = require('./binding');
const { placeAt, requireFor, runMain } = require('./commonjs.js');

/**
 * @typedef {object} Command
 * @property {string[]} flags
 * @property {string[]} envFiles
 * @property {string[]} requires
 * @property {string[]} imports
 * @property {string} file
 * @property {string} source
 * @property {boolean} print
 * @property {string} name
 * @property {string} place a path in the working directory, from which specifiers are resolved
 */

/** @param {Command} command */
function runCommand(command) {
  process.execArgv = command.flags;
  // No file overrides what is set, so the last goes first.
  for (const file of command.envFiles.toReversed()) process.loadEnvFile(file);
  for (const request of command.requires) placeAt(command.place).require(request);
  if (command.imports.length === 0) runProgram(command);
  else importThenRun(command);
}

/** @param {Command} command */
function importThenRun(command) {
  const { awaitAsEntry, importModule } = require('./esm.js');
  const url = binding.fileURL(command.place);
  awaitAsEntry(url, async () => {
    for (const specifier of command.imports) await importModule(specifier, undefined, url);
    runProgram(command);
  });
}

/** @param {Command} command */
function runProgram({ file, source, print, name, place }) {
  if (file !== '') return runMain(file);
  const missing = binding.builtinNames().filter((each) => /^[a-z]\w*$/.test(each) && !(each in globalThis));
  lazily(globalThis, Object.fromEntries(missing.map((each) => [each, () => binding.builtin(each)])));
  for (const each of missing) Object.defineProperty(globalThis, each, { enumerable: false });

  const compiled = binding.compile(name, source, '');
  if (compiled[2] !== '') {
    if (print) throw require('../errors/index.js').codedError(Error, 'ERR_EVAL_ESM_CANNOT_PRINT', '--print cannot be used with ESM input');
    return require('./esm.js').runEntry(place, compiled, true);
  }
  const module = placeAt(place);
  Object.assign(globalThis, { module, exports: module.exports, require: requireFor(() => module), __filename: name, __dirname: '.' });
  const [value] = binding.compile(name, source, 'script');
  return print ? printAtEnd(value) : undefined;
}

/**
 * Waits so that a promise shows its result.
 * @param {unknown} value
 */
function printAtEnd(value) {
  const print = () => {
    process.off('beforeExit', print);
    process.off('exit', print);
    Reflect.get(globalThis, 'console').log(value);
  };
  process.on('beforeExit', print);
  process.on('exit', print);
}

module.exports = { runCommand };
