'use strict';
const semver = require('semver');

const versions = ['1.10.0', '1.2.3', '2.0.0-rc.1', '2.0.0', '0.9.9+build'];
console.log(semver.sort(versions), semver.maxSatisfying(versions, '^1.2 || ~0.9'), semver.validRange('1.x - 2.3'));
console.log(semver.inc('2.0.0-rc.1', 'prerelease'), semver.coerce('v3.4 beta').version, semver.subset('~1.2', '^1'), semver.valid('1.02.3'));
