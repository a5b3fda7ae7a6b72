module.exports = [require('../data').answer, require.main === module, module.loaded, module.id === __filename];
