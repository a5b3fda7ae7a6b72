// Finds the primes below a million, sorts them by their reversed digits, and prints the milliseconds that took.
const start = performance.now();
const limit = 1e6;
const composite = new Uint8Array(limit);
/** @type {number[]} */
const primes = [];
for (let n = 2; n < limit; n++) {
  if (composite[n]) continue;
  primes.push(n);
  for (let multiple = n * n; multiple < limit; multiple += n) composite[multiple] = 1;
}
const reversed = primes.map((prime) => Number([...String(prime)].reverse().join(''))).sort((a, b) => a - b);
if (reversed.length !== 78498) throw new Error(`found ${reversed.length} primes`);
console.log(performance.now() - start);
