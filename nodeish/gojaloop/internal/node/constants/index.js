// The legacy module constants, which joins those of os, fs and crypto.
const { errno, priority, signals } = require('../os/constants.js');

module.exports = Object.freeze({ ...errno, ...priority, ...signals, ...require('../fs/constants.js'), ...require('../crypto/constants.js') });
