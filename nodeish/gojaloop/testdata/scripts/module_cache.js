'use strict';
const { log } = console;
const { join } = require('path');
const { writeFile } = require('fs/promises');

log(require('./lib/twin'), require('./lib/twin/'), require('./lib/twin/.'), require('./lib/manifest'));
log(escape(require('./lib/manifest/package.json').tag), require('./lib/manifest/package').main);
log(require.resolve('./lib/broken') === join(__dirname, 'lib', 'broken.js'), require.resolve('node:fs'), require.cache[__filename] === module);
try { require.resolve('./missing'); } catch (error) { log(error.code, error.requireStack[0] === __filename); }
try { require('node:missing'); } catch (error) { log(error.code); }

const file = join(process.argv[2], 'edited.js');
(async () => {
  await writeFile(file, 'throw new Error("draft")');
  try { require(file); } catch (error) { log(error.message, require.resolve(file) in require.cache); }
  await writeFile(file, 'module.exports = [1, module.parent === require.main]');
  log(require(file));
  await writeFile(file, 'module.exports = 2');
  log(require(file));
  delete require.cache[require.resolve(file)];
  log(require(file));
  require.cache[require.resolve(file)] = { exports: 'a stand-in' };
  log(require(file));
})();
