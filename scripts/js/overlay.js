// Writes a file for "go build -overlay" that shows the files of one folder in another.
//
// Usage: node overlay.js FROM TO OUTPUT
'use strict';
const fs = require('node:fs');
const path = require('node:path');

const [from, to, output] = process.argv.slice(2);
const files = fs.readdirSync(from, { recursive: true }).filter((name) => fs.lstatSync(path.join(from, name)).isFile());
const Replace = Object.fromEntries(files.map((name) => [path.join(to, name), path.join(from, name)]));

// Another build may be reading the output.
const draft = `${output}.${process.pid}`;
fs.mkdirSync(path.dirname(output), { recursive: true });
fs.writeFileSync(draft, JSON.stringify({ Replace }));
fs.renameSync(draft, output);
