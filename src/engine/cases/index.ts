export { readCasesFile } from './cases-file';
export { findCasesFiles } from './find-cases-files';
