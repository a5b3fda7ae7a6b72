// Forks itself, trades a message with the child, and ends it with a signal.
import { fork } from 'node:child_process';
import process from 'node:process';

if (process.argv[2] === 'child') {
  process.on('message', ({ word }) => process.send({ word: word.toUpperCase() }));
} else {
  const controller = new AbortController();
  const child = fork(import.meta.filename, ['child'], { signal: controller.signal });
  child.on('error', (error) => console.log(error.name));
  child.on('message', (reply) => {
    console.log(reply);
    controller.abort();
  });
  child.send({ word: 'hello' });
}
