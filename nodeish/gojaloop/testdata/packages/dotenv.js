'use strict';
const { writeFileSync } = require('node:fs');
const dotenv = require('dotenv');

writeFileSync('.env', '# A comment\r\nexport SHOP_NAME="two\\nlines"\nSHOP_KEPT=new\nSHOP_QUOTED=\'a # é\' # cut\n');
process.env.SHOP_KEPT = 'old';
console.log(dotenv.config({ quiet: true }), process.env.SHOP_NAME, process.env.SHOP_KEPT);
console.log(dotenv.config({ path: 'absent', quiet: true }).error.code);
