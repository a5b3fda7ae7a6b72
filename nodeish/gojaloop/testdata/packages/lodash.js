'use strict';
const _ = require('lodash');

const people = [{ name: 'Zoë', age: 30 }, { name: 'Al', age: 41 }, { name: 'Bo', age: 30 }];
console.log(_(people).sortBy('name').groupBy('age').mapValues((group) => _.map(group, 'name')).value());
const mixed = { date: new Date(0), map: new Map([[1, /a/g]]), bytes: Buffer.from('ab'), floats: new Float32Array(2) };
console.log(_.cloneDeep(mixed), _.isEqual(mixed, _.cloneDeep(mixed)), _.merge({ a: [{ b: 1 }] }, _.set({}, 'a[0].c', 2)));
console.log(_.kebabCase('Déjà vuXMLHttp 2nd'), _.toArray('a👍🏽b'), _.template('<%- tag %> ${n}')({ tag: '<b>', n: 1 }));
_.times(3, _.debounce((last) => console.log('debounced', last), 1));
