'use strict';
const { log } = console;
const a = (x) => log('a', x);
process.on('newListener', (event) => log('adding', event));
process.on('e', a).once('e', a).prependListener('e', function (x) { log('first', x, this === process); process.off('e', a); });
log(process.listenerCount('e'), process.emit('e', 1), process.emit('e', 2), process.emit('other'));
log(process.removeAllListeners('e').listeners('e'), process instanceof require('events'));
