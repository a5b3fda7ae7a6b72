// Returns a function that makes random calls of a binding. Results become arguments, and an
// argument that the binding refuses is drawn again, so that calls get past the first checks.
(binding, seed, count) => {
  const random = (n) => (seed = (Math.imul(seed, 1103515245) + 12345) >>> 0, (seed >>> 8) % n);
  const pick = (list) => list[random(list.length)];
  const { proxy, revoke } = Proxy.revocable(() => {}, {});
  revoke();
  const hostile = new Proxy({}, { get() { throw new Error('trap'); }, ownKeys() { throw new Error('trap'); } });
  const kinds = [
    [0, 1, 2, 3, 4, 8, 16, 31, 32, 255, 1000, -1, 1.5, NaN, Infinity, 2 ** 31, 2 ** 53, -(2 ** 53)],
    ['', 'a', 'file', '.', '..', 'a\0b', '\ud800', 'é€😀', 'x'.repeat(300), 'utf8', 'hex', 'base64', 'utf16le', 'sha256', 'aes-128-gcm', 'en', 'file:///a', '{', '-1'],
    [new Uint8Array(0), new Uint8Array(1), new Uint8Array(16), new Uint8Array(32).fill(0xff), new Uint8Array(40).subarray(7, 19)],
    [() => {}, () => { throw new Error('thrown'); }, class {}, proxy],
    [{}, [], [1, 'a'], [new Uint8Array(2)], { length: 2 ** 32 - 1 }, Object.create(null), hostile, new Error('e'), new Map(), Promise.resolve(),
      new ArrayBuffer(8), new DataView(new ArrayBuffer(4)), new Float64Array(2), new Uint8ClampedArray(2), /a/],
    [undefined, null, true, false, 1n, Symbol('s')],
    [undefined], // and the results so far
  ];
  const draw = () => pick(pick(kinds));
  // These end the run, or would reach another process if a check of permission were missing.
  const names = Object.keys(binding).filter((name) => !/^(exit|kill|setPriority)$/.test(name)).sort();
  let returned = 0;
  while (count-- > 0) {
    const name = pick(names);
    const args = Array.from({ length: 8 }, draw);
    for (let tries = 0; tries < 40; tries++) {
      try {
        const result = binding[name](...args);
        returned++;
        if (result !== undefined && result !== null) kinds.at(-1).push(result);
        break;
      } catch (error) {
        const refused = /^Argument (\d+)/.exec(error?.message);
        if (refused === null) break;
        args[refused[1]] = draw();
      }
    }
  }
  return returned;
};
