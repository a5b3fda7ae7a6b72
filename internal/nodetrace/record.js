// Runs each scenario of the file named last until the loop is dry, and prints
// what they logged.
const scenarios = Object.entries(require(require('path').resolve(process.argv.at(-1))));
const recorded = {};

function next() {
  if (scenarios.length === 0) {
    console.log(JSON.stringify(recorded, null, 2));
    return;
  }
  const [name, scenario] = scenarios.shift();
  const traces = (recorded[name] = {});
  process.once('beforeExit', next);
  setImmediate(scenario, (...words) => {
    const [, who = 'main', line] = words.join(' ').match(/^(?:(.*?): )?(.*)$/);
    traces[who] = who in traces ? `${traces[who]}, ${line}` : line;
  });
}
next();
