import { parse, v1, v3, v4, v5, v7, validate, version } from 'uuid';

console.log(v3('é', v3.URL), v5('example.com', v5.DNS), parse(v5.DNS));
for (const make of [v1, v4, v7]) console.log(version(make()), validate(make()), make() === make());
