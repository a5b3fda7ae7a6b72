// The first line of a script.
console.log('started');
