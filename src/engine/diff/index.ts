export type { BuiltLibrary } from './build';
export { compareLibraries } from './compare-libraries';
export type { Comparison } from './compare-libraries';
export { reportOnDiff } from './diff-report';
export { pairLibraries } from './pair-libraries';
export { isSavedListing, looksLikeListing, readSavedListing } from './saved-listing';
