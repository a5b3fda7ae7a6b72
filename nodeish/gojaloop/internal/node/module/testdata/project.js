// Writes a folder of modules into the scratch folder.
'use strict';
const fs = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');
const { scratch } = require('../../../../testdata/harness.js');

let count = 0;

// files maps relative paths to texts, or to objects that become JSON.
module.exports = function project(files) {
  const at = path.join.bind(path, scratch, `project ${++count}`);
  for (const [name, content] of Object.entries({ 'load.cjs': 'module.exports = (specifier, options) => import(specifier, options)', ...files })) {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  const load = createRequire(at('main.js'));
  return { at, require: load, import: load('./load.cjs') };
};
