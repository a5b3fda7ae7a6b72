'use strict';
const Ajv = require('ajv/dist/2020');

const validate = new Ajv({ allErrors: true, useDefaults: true, coerceTypes: true }).compile({
  type: 'object',
  required: ['name'],
  additionalProperties: false,
  properties: {
    name: { type: 'string', pattern: '^\\p{Lu}\\p{Ll}+$' },
    age: { type: 'integer', minimum: 0, default: 0 },
    children: { type: 'array', items: { $ref: '#' }, uniqueItems: true },
  },
});
for (const data of [{ name: 'Éva', age: '41', children: [{ name: 'Иван' }] }, { name: 'éva', age: -1, children: [{}], pet: 1 }]) {
  console.log(validate(data), data, validate.errors);
}
