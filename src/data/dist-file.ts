import path from 'node:path';

/** The bundles lie among these files. Run from source, as tests do, this file lies in src/data. */
const distFolder = __filename.endsWith('.ts') ? path.join(__dirname, '../../dist') : __dirname;

/** A program or a native file that ships with Opvet, or with no name their folder. */
export const distFile = (...names: string[]) => path.join(distFolder, ...names);
