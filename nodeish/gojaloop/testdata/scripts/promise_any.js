'use strict';
const { log } = console;
class Mine extends Promise {}
const show = (error) => log(String(error), error.errors);
Promise.any([]).catch(show);
Promise.any([Promise.reject(1), Promise.reject(2)]).catch(show);
Promise.any([Promise.reject(1), 'won']).then(log);
Promise.any(1).catch((error) => log(error.name));
log(Mine.any([1]) instanceof Mine);
Promise.resolve().then(() => log(1)).then(() => log(2)).then(() => log(3));
