// The part of the configuration that parses and checks, and so is loaded only when there is something to read.
export { readProjectFile } from './project-file';
export { readLayer, settingKeys } from './values';
