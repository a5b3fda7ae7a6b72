import { Command, Option } from 'commander';

const program = new Command('shop').version('1.2.3').exitOverride().configureOutput({ writeErr: console.log });
program.command('order <item> [extras...]')
  .description('order an item, and have it delivered to the door of whoever is named in the account')
  .option('-n, --count <number>', 'how many', Number, 1)
  .option('--no-wrap', 'leave out the paper')
  .addOption(new Option('--size <size>').choices(['small', 'large']))
  .action(async (item, extras, options) => console.log(item, extras, options));

for (const line of ['order tea milk sugar -n 3 --no-wrap', 'order tea --size huge', 'ordre', 'order --help', '-V']) {
  await program.parseAsync(line.split(' '), { from: 'user' }).catch((error) => console.log(error.code, error.exitCode));
}
