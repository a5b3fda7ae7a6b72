package gojaloop_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/uvgo-dev/uvgo/nodeish"
	"github.com/uvgo-dev/uvgo/nodeish/gojaloop"
)

func runNodeTests(t *testing.T, source string) (output string, err error) {
	t.Helper()
	return run(t.Context(), func(_ *nodeish.Runtime, js *gojaloop.Loop) {
		js.RunScript("tests.js", `const assert = require('assert'), { test, describe, it, before, after, beforeEach, afterEach } = require('node:test');`+source)
	})
}

func TestNodeTestRunsSuitesHooksAndMocks(t *testing.T) {
	output, err := runNodeTests(t, `
		const steps = [], step = (name) => () => { steps.push(name) };
		after(() => console.log(steps.join(), require('module').isBuiltin('test')));
		describe('suite', async () => {
			before(step('before')); after(step('after')); beforeEach(step('<')); afterEach(step('>'));
			it('one', step(1));
			await null;
			it('two', (t, done) => setImmediate(() => { steps.push(2); done() }));
			it.skip('three', step(3));
		});
		const counter = { next: (n) => n + 1 };
		test('mocks', async (t) => {
			const { mock } = t.mock.method(counter, 'next');
			mock.mockImplementationOnce(() => 0);
			assert.deepStrictEqual([counter.next(1), counter.next(5), mock.calls[1].arguments, mock.callCount()], [0, 6, [5], 2]);
			await t.test('inner', (t) => { t.plan(1); t.assert.strictEqual(t.mock.fn(() => 7)(), 7) });
		});
		test('restored', () => assert.strictEqual(counter.next.mock, undefined));`)
	require.NoError(t, err, output)
	assert.Equal(t, []string{
		"pass suite > one", "pass suite > two", "skipped suite > three", "pass suite", "pass mocks > inner", "pass mocks", "pass restored",
		"before,<,1,>,<,2,>,after false", "pass 5, fail 0, skipped 1, todo 0", "",
	}, strings.Split(output, "\n"))
}

func TestNodeTestFailsTheScript(t *testing.T) {
	for _, source := range []string{
		`test(() => { throw undefined })`,
		`test((t, done) => done(new Error()))`,
		`test((t) => { t.test(async () => assert.fail()) })`,
		`test((t) => t.plan(1))`,
		`test(() => new Promise(() => {}))`,
		`test({ timeout: 1 }, () => new Promise(() => {}))`,
		`test(() => new Promise(() => setImmediate(assert.fail)))`,
		`test(() => { Promise.reject(new Error()) })`,
		`describe(() => { throw new Error() })`,
		`describe(() => { before(() => assert.fail()); it(() => {}) })`,
		`after(() => assert.fail())`,
	} {
		output, err := runNodeTests(t, source+`; test('next', () => {})`)
		var exit *nodeish.ExitError
		require.ErrorAs(t, err, &exit, source)
		assert.Contains(t, output, "pass next\n", source)
	}
}
