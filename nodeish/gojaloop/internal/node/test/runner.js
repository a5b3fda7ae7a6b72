// The tree of suites and tests. They run one at a time, and each prints a line when it ends.
const { AbortController } = require('../events/abort.js');
const { getExitCode, setExitCode } = require('../process/ending.js');
const process = require('../process/index.js');
const { clearTimeout, setImmediate, setTimeout } = require('../timers/index.js');
const { inspect } = require('../util/inspect.js');
const { MockTracker } = require('./mock.js');

/** @typedef {{ skip?: unknown, todo?: unknown, timeout?: number, plan?: number }} Options */
/** @typedef {'before' | 'after' | 'beforeEach' | 'afterEach'} HookName */

const counts = { pass: 0, fail: 0, skipped: 0, todo: 0 };
/** @type {Test[]} the innermost last */
const running = [];

/** @param {string} text */
const print = (text) => { process.stdout.write(`${text}\n`); };

/**
 * A function with two parameters ends by calling the second.
 * @type {(body: Function, context: object) => Promise<unknown>}
 */
const invoke = (body, context) => new Promise((resolve, reject) => {
  if (body.length < 2) resolve(body.call(context, context));
  else body.call(context, context, (/** @type {unknown} */ error) => (error ? reject(error) : resolve(undefined)));
});

class Test {
  /** @type {Record<HookName, Function[]>} */
  hooks = { before: [], after: [], beforeEach: [], afterEach: [] };
  /** @type {unknown[]} */
  errors = [];
  hasFailedChild = false;
  /** Assertions and subtests, for a plan. */
  checks = 0;
  mock = new MockTracker();
  controller = new AbortController();
  context = {};
  /** Stops the wait for the function that is running. */
  abandon = () => {};
  open = () => {};
  /** @type {Promise<unknown>} ends with the last child so far */
  queue = new Promise((resolve) => { this.open = () => resolve(undefined); });

  /**
   * @param {Test | null} parent
   * @param {string} name
   * @param {Options} options
   * @param {Function | null} body null for a suite
   */
  constructor(parent, name, options, body) {
    this.parent = parent;
    this.name = name;
    this.options = options;
    this.body = body;
  }

  /** @returns {Test[]} from the root to this */
  get lineage() { return [...this.parent?.lineage ?? [], this]; }
  get fullName() { return this.lineage.slice(1).map((test) => test.name).join(' > '); }

  /** @type {(child: Test) => Promise<unknown>} */
  enqueue(child) {
    this.checks++;
    this.queue = this.queue.then(async () => {
      await this.attempt(this.hooks.before.splice(0));
      if (this.body === null && this.errors.length > 0) child.errors.push(new Error('its suite failed before it could start'));
      await child.run();
    });
    return this.queue;
  }

  /** @param {unknown} error */
  fail(error) {
    this.errors.push(error);
    this.abandon();
  }

  /** @param {Function[]} functions */
  async attempt(functions) {
    for (const each of functions) {
      await new Promise((resolve) => {
        this.abandon = () => resolve(undefined);
        invoke(each, this.context).catch((error) => this.errors.push(error)).then(resolve);
      });
    }
  }

  async finishChildren() {
    for (let awaited; awaited !== this.queue;) await (awaited = this.queue);
  }

  async run() {
    if (!this.options.skip) {
      await new Promise((resolve) => { setImmediate(resolve); }); // what the test before left undone is its own
      running.push(this);
      await this.runSteps();
      running.pop();
    }
    this.report();
  }

  async runSteps() {
    const { timeout = Infinity } = this.options;
    const outer = this.body === null ? [] : this.lineage.slice(0, -1);
    const timer = timeout === Infinity ? undefined : setTimeout(() => this.fail(new Error(`test timed out after ${timeout}ms`)), timeout);
    await this.attempt(outer.flatMap((test) => test.hooks.beforeEach));
    this.open();
    if (this.body !== null && this.errors.length === 0) await this.attempt([this.body]);
    await this.finishChildren();
    clearTimeout(timer);
    const { plan = this.checks } = this.options;
    if (plan !== this.checks) this.errors.push(new Error(`plan expected ${plan} assertions but received ${this.checks}`));
    await this.attempt([...outer.toReversed().flatMap((test) => test.hooks.afterEach), ...this.hooks.before.splice(0), ...this.hooks.after]);
    this.mock.reset();
    this.controller.abort();
  }

  report() {
    const failed = this.errors.length > 0 || this.hasFailedChild;
    const excused = this.lineage.some((test) => test.options.todo);
    const outcome = excused ? 'todo' : failed ? 'fail' : this.options.skip ? 'skipped' : 'pass';
    if (this.body !== null) counts[outcome]++;
    if (this.parent !== null || this.errors.length > 0) print(`${outcome} ${this.fullName}`);
    for (const error of this.errors) print(inspect(error).replace(/^/gm, '  '));
    if (outcome !== 'fail') return;
    setExitCode(1);
    if (this.parent !== null) this.parent.hasFailedChild = true;
  }
}

const root = new Test(null, '', {}, null);
let started = false;

/** Returns the suite of the whole process, which the first call starts. */
function rootSuite() {
  if (started) return root;
  started = true;
  root.open();
  process.on('uncaughtException', (/** @type {unknown} */ error) => {
    const test = running.at(-1);
    if (test !== undefined) return test.fail(error);
    print(`fail outside any test\n${inspect(error)}`);
    setExitCode(1);
  });
  process.on('beforeExit', () => {
    const test = running.at(-1);
    if (test === undefined) return;
    test.fail(new Error('the test is still waiting, but the event loop has nothing left to do'));
    setImmediate(() => {}); // for another beforeExit, if the next one hangs too
  });
  process.on('exit', () => {
    print(Object.entries(counts).map(([name, count]) => `${name} ${count}`).join(', '));
    if (!getExitCode() && (running.length > 0 || root.errors.length > 0)) setExitCode(1);
  });
  return root;
}

/** Runs the root's after hooks if no test is waiting, since they may close what holds the loop. */
async function finishRoot() {
  await new Promise((resolve) => { setImmediate(resolve); });
  await root.finishChildren();
  await root.attempt([...root.hooks.before.splice(0), ...root.hooks.after.splice(0)]);
  if (root.errors.length > 0) root.report();
}

module.exports = { Test, finishRoot, print, rootSuite, running };
