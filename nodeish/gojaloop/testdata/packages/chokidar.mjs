import { once } from 'node:events';
import fs from 'node:fs';
import { watch } from 'chokidar';

for (const usePolling of [false, true]) {
  const root = usePolling ? 'polled' : 'watched';
  fs.mkdirSync(`${root}/sub`, { recursive: true });
  for (const name of ['é.txt', 'sub/b.txt', 'ignored.log']) fs.writeFileSync(`${root}/${name}`, 'one');
  const watcher = watch('.', { cwd: root, usePolling, interval: 10, ignored: (path) => path.endsWith('.log') });
  const found = [];
  watcher.on('add', (path) => found.push(path));
  await once(watcher, 'ready');
  console.log(found.sort());

  // A poller misses what happens before its first look, so each step repeats until it is seen.
  const expect = async (event, step) => {
    const timer = setInterval(step, 100);
    console.log(event, (await once(watcher, event))[0]);
    clearInterval(timer);
  };
  const touch = () => fs.utimesSync(root, new Date(), new Date());
  await expect('change', () => fs.appendFileSync(`${root}/sub/b.txt`, 'more'));
  await expect('add', () => { fs.writeFileSync(`${root}/new.txt`, ''); touch(); });
  await expect('addDir', () => { fs.mkdirSync(`${root}/folder`, { recursive: true }); touch(); });
  await expect('unlink', () => { fs.rmSync(`${root}/é.txt`, { force: true }); touch(); });
  await watcher.close();
}
