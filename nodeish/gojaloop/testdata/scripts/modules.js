'use strict';
const { log } = console;
log(require.main === module, module.id, module.exports === exports, __filename.startsWith(__dirname), process.argv[1] === __filename);
log(require('./lib/folder'), require('./lib/late').self, require('./lib/late').late('./data'));
log(require('./lib/data') === require(`${__dirname}/lib/data.json`), require('fs') === require('node:fs'));
for (const id of ['./missing', 'missing-package', './lib/data.json/x', './lib/broken', '', 1]) {
  try { require(id); } catch (error) { log(error.name, error.code); }
}
