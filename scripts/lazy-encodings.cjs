// Stands for the encodings library in each bundle, so that its tables are loaded only to read a source file.
exports.legacyHookDecode = (...given) => require('./encodings.js').legacyHookDecode(...given);
exports.normalizeEncoding = (...given) => require('./encodings.js').normalizeEncoding(...given);
