// The legacy module constants, which joins those of os and fs.
const { errno, priority, signals } = require('../os/constants.js');

module.exports = Object.freeze({ ...errno, ...priority, ...signals, ...require('../fs/constants.js') });
