'use strict';
const { log } = console;
const never = () => log('never');

const timer = setTimeout(never, 1);
const immediate = setImmediate(never);
const stranger = {};
log(timer.unref.call(stranger) === stranger, immediate.unref.call(stranger) === stranger, timer.hasRef(), immediate.hasRef());
const [timerProxy, immediateProxy] = [new Proxy(timer, {}), new Proxy(immediate, {})];
log(timerProxy.unref() === timerProxy, timer.hasRef(), +timerProxy === +timer);
clearTimeout(timerProxy);
clearImmediate(immediateProxy);

const untouchable = new Proxy((...args) => log(...args), { get: never });
setTimeout(untouchable, 1, 'through', 'a proxy');
require('timers/promises').setTimeout('1').catch((error) => log(error.code));
