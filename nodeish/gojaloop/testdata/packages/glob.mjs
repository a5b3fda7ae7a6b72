import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { glob, globIterate, globSync } from 'glob';

for (const path of ['a.js', '.hidden.js', 'src/b.ts', 'src/é 1.js', 'src/deep/c.js', 'vendor/d.js']) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, path);
}
console.log((await glob('**/*.{js,ts}', { ignore: 'vendor/**' })).sort());
console.log(globSync('**/!(a|c).js', { dot: true }).sort(), globSync('src/[[:alpha:]] ?.JS', { nocase: true }));
console.log(globSync('*/', { mark: true }).sort());
for await (const entry of globIterate('src/deep/*', { withFileTypes: true, stat: true })) console.log(entry.name, entry.size);
