'use strict';
const js = require('@eslint/js');
const globals = require('globals');

const builtins = 'nodeish/gojaloop/internal/node';
const pages = ['examples/chat/page/*.js'];

module.exports = [
  // Recorded scripts, and files that are broken on purpose for the loader's tests.
  { ignores: ['nodeish/gojaloop/testdata/scripts/', '**/testdata/fixtures/'] },
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 'latest' },
    rules: {
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': ['error', { destructuring: 'all' }],
      'no-control-regex': 'off',
      'no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true, ignoreUsingDeclarations: true }],
    },
  },
  { files: ['**/*.js'], languageOptions: { sourceType: 'commonjs' } },
  { ignores: pages, languageOptions: { globals: globals.node } },
  { files: pages, languageOptions: { sourceType: 'module', globals: globals.browser } },
  {
    // goja runs these files as they stand.
    files: [`${builtins}/*/*.js`],
    rules: {
      'no-restricted-syntax': ['error', ':function[async=true][generator=true]', 'ForOfStatement[await=true]', 'ImportExpression'],
    },
  },
  {
    // Tests try what a careful script would not.
    files: ['**/testdata/**'],
    rules: { 'no-sparse-arrays': 'off', 'require-yield': 'off' },
  },
];
