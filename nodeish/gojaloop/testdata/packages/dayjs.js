'use strict';
const dayjs = require('dayjs');
require('dayjs/locale/fr');

for (const plugin of ['utc', 'relativeTime', 'customParseFormat', 'duration']) dayjs.extend(require(`dayjs/plugin/${plugin}`));
const day = dayjs.utc('31/01/2024 13:05', 'DD/MM/YYYY HH:mm');
console.log(day.add(1, 'month').locale('fr').format('dddd D MMMM YYYY'), day.endOf('week').toISOString());
console.log(day.from('2020-01-01T00:00:00Z'), day.utcOffset(330).format(), dayjs.duration(1e8).toISOString(), dayjs('never').isValid());
