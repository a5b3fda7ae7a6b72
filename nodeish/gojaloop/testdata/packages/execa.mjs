import { readFileSync } from 'node:fs';
import { execa, execaSync } from 'execa';

const run = execa({ env: { PATH: '/usr/bin:/bin', NAME: 'Zoë' } });
const { stdout, stderr, exitCode } = await run`sh -c ${'echo $NAME; echo oh >&2'}`;
console.log(stdout, stderr, exitCode);
console.log((await run({ input: 'b\nc\na\n' })`sort`.pipe(run`head -n 2`)).stdout);
for await (const line of run`seq 3`) console.log(line);
console.log((await run({ encoding: 'buffer' })`head -c 300000 /dev/zero`).stdout.length);
await run({ stdout: { file: 'out.txt' } })`echo to a file`;
console.log(readFileSync('out.txt', 'utf8'), execaSync('/bin/cat', { input: 'at once' }).stdout);

const report = (error) => console.log(error.shortMessage, error.exitCode, error.signal, error.code, error.timedOut);
await run`sh -c ${'exit 3'}`.catch(report);
await run`no-such-program`.catch(report);
await run({ timeout: 20 })`sleep 600`.catch(report);
await run({ cancelSignal: AbortSignal.timeout(20) })`sleep 600`.catch((error) => console.log(error.isCanceled, error.signal));
