'use strict';
const yaml = require('js-yaml');

const documents = yaml.loadAll('list: &a [1, 0x1f, ~, "é\\n"]\nsame: *a\n---\ntext: |\n  kept\n  lines\n');
console.log(documents, yaml.dump(documents));
try {
  yaml.load('a: 1\na: 2');
} catch (error) {
  console.log(error.name, error.message);
}
