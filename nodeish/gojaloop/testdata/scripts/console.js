'use strict';
const { log } = console;
class Point { x = 1; y = { z: { deep: { deeper: 1 } } }; }
class Line extends Point {}
const loop = { name: 'loop' };
loop.self = loop;
const range = (length, f = (i) => i) => Array.from({ length }, (_, i) => f(i));
log('%s=%d %i%% %j %f %c%x', 'a', '4', 2.5, { a: 1 }, '1.5', 'css', 'extra', -0, 5n, null, undefined, Symbol('s'));
log('%s %s %s', [1, [2]], { toString: () => 'own' });
log();
log([], {}, [[]], ['a', "it's", 'two\nlines'], { 'a-b': 1, ok: true, 3: null }, [1, , , 4], Object.assign([1], { extra: 2 }));
log(new Point(), new Line(), Point, Line, log.bind && function named() {}, () => {}, async function later() {}, loop);
log(new Map([['k', { v: 1 }]]), new Set([1, 'two']), new Map(), new WeakSet(), new Date(0), /a/g, new Number(1), new String('s'));
log(Promise.resolve(1), new Promise(() => {}), new Uint8Array(2), Buffer.from('hi'), Object.create(null), new Proxy({ a: 1 }, {}));
log({ get a() { return 1; }, set b(_) {} }, [[[[1]]]], { a: { b: { c: {} } } }, (function () { return arguments; })(1));
log(range(7), range(30), range(120), range(27, (i) => `item ${i}`), range(8, (i) => ({ i })));
log({ first: 'a'.repeat(30), second: 'b'.repeat(30), third: ['c'.repeat(80), `${'d'.repeat(70)}\nmore text`] });
for (let n = 58; n < 66; n++) log({ key: 'x'.repeat(n) }, Object.assign(function f() {}, { k: 'x'.repeat(n - 12) }));
const bare = Object.assign(new TypeError('no stack', { cause: 'why' }), { stack: '', code: 'E' });
log(bare, [{ status: 'fulfilled', value: 1 }, { status: 'rejected', reason: 'no' }]);
console.group('group');
console.count();
log('a\nb');
console.groupEnd();
process.stdout.write('written\n');
console.table([{ a: 1, b: 'x' }, { a: [2] }, 3]);
console.table({ row: { a: 1, b: 2 } }, ['b']);
