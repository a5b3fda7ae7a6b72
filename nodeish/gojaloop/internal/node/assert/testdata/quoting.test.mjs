import assert from 'node:assert';
import harness from '../../../../testdata/harness.js';

harness.test('a failed call is quoted from an ES module too', () => {
  assert.throws(() => assert.ok((1 + 2) * 0), { message: "The expression evaluated to a falsy value:\n\n  assert.ok((1 + 2) * 0)\n" });
});
