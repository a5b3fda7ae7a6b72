'use strict';
const YAML = require('yaml');

const text = `# Settings
base: &base { retries: 3, ratio: .5, mask: 0o17 }
live:
  <<: *base
  note: >-
    folded
    text é
  key: !!binary aGVsbG8=
`;
console.log(YAML.parse(text, { merge: true }));
const document = YAML.parseDocument(text);
document.setIn(['live', 'hosts'], ['a: b', null, 'two\nlines']);
console.log(String(document));
console.log(YAML.parseDocument('a: [1\nb: 2').errors.map((error) => error.message));
