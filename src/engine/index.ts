// The engine as the editor and the command line see it. They import nothing else of it.

// Configuration and policy.
export {
  findProjectFile,
  loadSettingsOf,
  projectFilePlaces,
  resolveConfiguration,
} from './configuration/configuration';
export type { Configuration, Layer } from './configuration/configuration';
export { expandVariables, isInside, resolvePath } from './configuration/paths';
export type { Folder, Scope } from './configuration/paths';
export { ruleList } from '../rules';
export { applyPolicy, applyPolicyToTrace, isOffered } from '../rules/policy';
export type { Policy } from '../rules/policy';

// Files.
export { libraryPath } from '../binary/library-path';
export { discoverLibraries, expandLibraryPatterns, libraryGlob } from './files/discovery';
export type { Discovered } from './files/discovery';
export { fileKind, isLink, realFolder } from './files/file-kind';
export { ifUnchanged, stampOf } from './files/file-stamp';
export type { Registration } from './files/operator-source';
export { checkOutputFile, isAmong } from './files/output-file';

// Libraries.
export { mergeFindings } from '../rules/checks/merge-findings';
export { judgeTogether } from '../rules/judge';
export { servesModels } from '../runtimes/identify';
export { checkNamesOf } from './check/check-names';
export { inspectPaths } from './inspect-paths';
export { createInspector } from './inspector';
export type { Inspector } from './inspector';
export { isWholeLibrary } from './load/read-library';
export { adoptProbes } from './probe/head-start';
export { chooseNode } from './probe/node/choice';
export { createQueue } from './queue';
export { overloadsNamed } from './run/find-operator';

// Source.
export { userCacheFolder } from './source/cache-folder';
export { ignoreCommentsOf, ignoreEdit, policyOnDisk } from './source/ignore-comments';
export type { FileResult, Linter, LintSettings, ScanOptions } from './source/linter';
export { encodingNamed, unknownEncoding } from './source/encoding-names';
export { skipsOf } from './source/linter';
export { decodeSource, isSourceFile, readSourceText, sourceGlob } from './source/source-text';
export { startLinter } from './source/threaded-linter';

// Comparing builds.
export type { BuiltLibrary, Comparison } from './diff';

// Models, traces and the walkthrough's example.
export type { TracedBuild } from './observe/builds';
export type { Program } from './observe/program';
export type { RunAsk } from './run/run-ask';
export type { ModelOptions } from './model/check-model';
export { buildExample, copyExample, exampleFiles } from './example';

// Heavy parts, which are loaded when they are first used.
export const configurationReaders = () => import('./configuration');
export const furtherRuntimes = () => import('./against');
export const buildComparisons = () => import('./diff');
export const libraryChecks = () => import('./check/check-paths');
export const sourceFiles = () => import('./source/source-files');
export const sourceScan = () => import('./source/lint-paths');
export const storedFindings = () => import('./files/stored-finding');
export const textSearch = () => import('./files/names-in-file');
export const operatorSearch = () => import('./files/registration-source');
export const modelChecks = () => import('./model/check-model');
export const modelReports = () => import('./model/model-report');
export const casesFiles = () => import('./cases');
export const runReports = () => import('./run/run-report');
export const tracing = () => import('./observe/trace');
export const traceFiles = () => import('./observe/trace-file');
export const caseSuggestions = () => import('./run/suggest-case');
