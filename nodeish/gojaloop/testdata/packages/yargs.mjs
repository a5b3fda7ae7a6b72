import yargs from 'yargs';

const parser = (args) => yargs(args).scriptName('site').locale('en').wrap(60).strict().version('1.0.0')
  .command('serve [port]', 'serve the folder 日本語, and go on until someone says stop', (y) => y.positional('port', { type: 'number', default: 80 }),
    async ({ port, dryRun, tag }) => console.log({ port, dryRun, tag }))
  .option('dry-run', { alias: 'd', type: 'boolean' })
  .option('tag', { type: 'array' });

await parser('serve 8080 -d --tag a 2').parseAsync();
console.log(await parser([]).getHelp());
console.log(await parser([]).locale('de').getHelp());
// An unknown option ends the process with status 1.
console.error = console.log;
parser('serve --colour').parse();
