exports.late = (id) => require(id); exports.self = this === exports;
