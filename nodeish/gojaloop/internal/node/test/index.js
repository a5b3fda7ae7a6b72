// The module node:test: tests, suites, hooks and mock functions, within the script's own process.
const { lack } = require('../errors/index.js');
const assert = require('../assert/index.js');
const { AsyncLocalStorage } = require('../async_hooks/index.js');
const { checkFunction, checkInteger } = require('../errors/checks.js');
const { MockTracker } = require('./mock.js');
const { Test, finishRoot, print, rootSuite, running } = require('./runner.js');

/** @typedef {InstanceType<typeof Test>} Node */
/** @typedef {import('./runner.js').Options} Options */

/** Holds the suite whose function is running, also after an await. */
const declaring = new AsyncLocalStorage();

/** The suite or test to which a new one belongs. */
function current() { return /** @type {Node | undefined} */ (declaring.getStore()) ?? rootSuite(); }

/**
 * Each of the name, the options and the function may be left out.
 * @type {(args: unknown[], preset: Options) => [string, Options, Function]}
 */
function parse(args, preset) {
  const body = args.find((arg) => typeof arg === 'function') ?? (() => {});
  const name = typeof args[0] === 'string' ? args[0] : body.name || '<anonymous>';
  return [name, { ...Object(args.find((arg) => typeof arg === 'object')), ...preset }, body];
}

/** @type {(owner: () => Node) => Record<string, (hook: Function) => void>} */
const hooksOf = (owner) => Object.fromEntries(/** @type {const} */ (['before', 'after', 'beforeEach', 'afterEach']).map((name) => [name, (hook) => {
  checkFunction(hook, 'fn');
  const node = owner();
  node.hooks[name].push(hook);
  if (node.parent === null && name === 'after') finishRoot();
}]));

/** @param {Node} node */
function countedAssertions(node) {
  const names = Object.keys(assert).filter((name) => /^[a-z]/.test(name) && name !== 'strict');
  return lack(Object.fromEntries(names.map((name) => [name, (/** @type {unknown[]} */ ...args) => {
    node.checks++;
    return Reflect.get(assert, name)(...args);
  }])), 't.assert', ['fileSnapshot', 'snapshot']);
}

/** @param {Node} node */
function contextOf(node) {
  return lack({
    name: node.name, fullName: node.fullName, signal: node.controller.signal, mock: node.mock, assert: countedAssertions(node),
    ...hooksOf(() => node),
    test: (/** @type {unknown[]} */ ...args) => addTest(node, args, {}),
    diagnostic: (/** @type {unknown} */ message) => print(`# ${message}`),
    skip() { node.options.skip = true; },
    todo() { node.options.todo = true; },
    /** @param {number} count */
    plan(count) {
      checkInteger(count, 'count', 0);
      node.options.plan = count;
    },
  }, 't', ['runOnly', 'waitFor']);
}

/** @type {(parent: Node, child: Node) => Promise<unknown>} */
function enqueue(parent, child) {
  child.context = contextOf(child);
  const ended = parent.enqueue(child);
  // A suite's children start once its function has ended, so that must not wait for them.
  return parent.body === null && parent.parent !== null ? Promise.resolve() : ended;
}

/** @type {(parent: Node, args: unknown[], preset: Options) => Promise<unknown>} */
function addTest(parent, args, preset) {
  const [name, options, body] = parse(args, preset);
  /** @type {(this: unknown, ...given: unknown[]) => unknown} */
  function within(...given) { return declaring.run(node, () => body.apply(this, given)); }
  /** @type {Node} */
  const node = new Test(parent, name, options, Object.defineProperty(within, 'length', { value: body.length }));
  // What a finished test left behind may still declare one.
  return enqueue(parent.body === null || running.includes(parent) ? parent : rootSuite(), node);
}

/** @type {(parent: Node, args: unknown[], preset: Options) => Promise<unknown>} */
function addSuite(parent, args, preset) {
  const [name, options, body] = parse(args, preset);
  const node = new Test(parent, name, options, null);
  const ended = enqueue(parent, node);
  if (!options.skip) {
    const opened = node.queue;
    const declared = Promise.withResolvers();
    node.queue = Promise.all([opened, declared.promise.catch((error) => node.fail(error))]);
    declared.resolve(new Promise((resolve) => { resolve(declaring.run(node, () => body.call(node.context, node.context))); }));
  }
  return ended;
}

/** @param {typeof addTest} add */
function withVariants(add) {
  /** @type {(preset: Options) => (...args: unknown[]) => Promise<unknown>} */
  const variant = (preset) => (...args) => add(current(), args, preset);
  // As in Node without --test-only, `only` leaves the others in.
  return Object.assign(variant({}), { skip: variant({ skip: true }), todo: variant({ todo: true }), only: variant({}) });
}

const test = withVariants(addTest);
const suite = withVariants(addSuite);

module.exports = lack(Object.assign(test, hooksOf(current), {
  test, it: test, suite, describe: suite, mock: new MockTracker(),
  assert: lack({}, 'test.assert', ['register']),
  snapshot: lack({}, 'test.snapshot', ['setDefaultSnapshotSerializers', 'setResolveSnapshotPath']),
}), 'test', ['expectFailure', 'run']);
