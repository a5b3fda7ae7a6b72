'use strict';
const { writeFileSync } = require('node:fs');
const { resolve } = require('node:path');
const Handlebars = require('handlebars');

Handlebars.registerHelper('loud', (text) => text.toUpperCase());
Handlebars.registerPartial('item', '{{@index}}: {{loud name}}{{#if note}} ({{note}}){{/if}}\n');
// The package teaches require to load templates.
writeFileSync('list.hbs', '{{{title}}}\n{{#each items}}\n  {{> item}}\n{{else}}\nnone\n{{/each}}');
console.log(require(resolve('list.hbs'))({ title: '<h1>', items: [{ name: 'thé', note: '<hot>' }, { name: 'milk' }] }));
