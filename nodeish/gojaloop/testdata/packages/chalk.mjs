import chalk, { Chalk } from 'chalk';

console.log(chalk.level, chalk.red('plain in a pipe'));
for (const level of [1, 2, 3]) {
  const paint = new Chalk({ level });
  console.log(JSON.stringify(paint.bold.hex('#ff8800')(`outer ${paint.bgBlue.underline('inner')}\nnext`)));
}
