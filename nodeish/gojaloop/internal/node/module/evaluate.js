// Runs a linked graph of modules in the order that the language's specification gives. A module
// that awaits holds back only those that import it, and a cycle succeeds or fails as one.

/** @typedef {import('./records.js').ModuleRecord} ModuleRecord */

let turns = 0;

/**
 * Runs a module's own code up to its first await.
 * @param {ModuleRecord} record
 */
function start(record) {
  record.ownExports();
  record.unchecked.forEach((check) => check());
  return record.instance?.next();
}

/** @param {ModuleRecord} record */
async function runToEnd(record) {
  const instance = /** @type {NonNullable<ModuleRecord['instance']>} */ (record.instance);
  for (let step = start(record); step && !step.done;) {
    let value;
    try {
      value = await step.value;
    } catch (error) {
      step = instance.throw(error);
      continue;
    }
    step = instance.next(value);
  }
}

/** @param {ModuleRecord} record */
function startAsync(record) {
  runToEnd(record).then(() => fulfil(record), (error) => reject(record, error));
}

/** @param {ModuleRecord} record */
function finish(record) {
  record.turn = 0;
  record.status = 'evaluated';
  record.outcome?.resolve();
}

/** @type {(record: ModuleRecord, ready: ModuleRecord[]) => ModuleRecord[]} */
function release(record, ready) {
  record.waiters.forEach((waiter) => {
    if (waiter.failure || waiter.root.failure || --waiter.awaited > 0) return;
    ready.push(waiter);
    if (!waiter.shape.isAsync) release(waiter, ready);
  });
  return ready;
}

/** @param {ModuleRecord} record */
function fulfil(record) {
  if (record.failure) return;
  finish(record);
  release(record, []).sort((a, b) => a.turn - b.turn).forEach((next) => {
    if (next.failure) return;
    if (next.shape.isAsync) {
      startAsync(next);
      return;
    }
    try {
      start(next);
      finish(next);
    } catch (error) {
      reject(next, error);
    }
  });
}

/** @type {(record: ModuleRecord, error: unknown) => void} */
function reject(record, error) {
  if (record.status === 'evaluated') return;
  record.status = 'evaluated';
  record.failure = { error };
  record.outcome?.reject(error);
  record.waiters.forEach((waiter) => reject(waiter, error));
}

/** @type {(record: ModuleRecord, stack: ModuleRecord[]) => void} */
function visit(record, stack) {
  if (record.failure) throw record.failure.error;
  if (record.status !== 'linked') return;
  const place = stack.length;
  record.status = 'evaluating';
  record.lowest = place;
  stack.push(record);
  for (let index = 0; index < record.dependencies.length; index++) {
    let dependency = record.dependencies[index];
    visit(dependency, stack);
    if (dependency.status === 'evaluating') record.lowest = Math.min(record.lowest, dependency.lowest);
    else dependency = dependency.root;
    if (dependency.failure) throw dependency.failure.error;
    if (dependency.turn > 0) {
      record.awaited++;
      dependency.waiters.push(record);
    }
  }
  if (record.awaited > 0 || record.shape.isAsync) record.turn = ++turns;
  if (record.turn === 0) start(record);
  else if (record.awaited === 0) startAsync(record);
  if (record.lowest < place) return;
  stack.splice(place).forEach((member) => {
    member.status = member.turn > 0 ? 'waiting' : 'evaluated';
    member.root = record;
  });
}

/**
 * Runs all of the graph that need not wait, and throws what that throws.
 * @param {ModuleRecord} record
 */
function evaluateNow(record) {
  /** @type {ModuleRecord[]} */
  const stack = [];
  try {
    visit(record.root, stack);
  } catch (error) {
    stack.forEach((member) => {
      member.status = 'evaluated';
      member.failure = { error };
    });
    throw error;
  }
}

/**
 * Is evaluateNow, and returns a promise for the rest, or nothing if there is none.
 * @param {ModuleRecord} record
 */
function evaluate(record) {
  evaluateNow(record);
  const { root } = record;
  return root.status === 'waiting' ? (root.outcome ??= Promise.withResolvers()).promise : undefined;
}

module.exports = { evaluate, evaluateNow };
