import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { manual, rimraf, rimrafSync } from 'rimraf';

for (const folder of ['a', 'b', 'c']) {
  mkdirSync(`${folder}/deep`, { recursive: true });
  for (const file of ['deep/x.log', 'y.txt']) writeFileSync(`${folder}/${file}`, '');
}
console.log(await rimraf('a'), await manual('b'), rimrafSync('**/*.log', { glob: true }), readdirSync('.', { recursive: true }).sort());
