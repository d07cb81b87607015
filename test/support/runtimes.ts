import { existsSync } from 'node:fs';
import path from 'node:path';
import { root } from '../../scripts/paths.mjs';
import { findTool } from '../../scripts/tools.mjs';

const fromNpm = path.join(
  root,
  'node_modules/onnxruntime-node/bin/napi-v6/linux',
  process.arch,
  'libonnxruntime.so.1',
);

/** The runtime in onnxruntime-node, which has no headers. */
export const npmRuntime = existsSync(fromNpm) ? fromNpm : undefined;

function condaRelease(version) {
  const name = `onnxruntime-${version}`;
  const prefix = findTool(name) ?? '';
  const folder = path.join(prefix, 'lib');
  const headers = path.join(prefix, 'include/onnxruntime/core/session');
  return {
    version,
    api: Number(version.split('.')[1]),
    /** For `describeWith`. */
    needs: { [`conda-forge ${name}`]: prefix },
    library: path.join(folder, `libonnxruntime.so.${version}`),
    folder,
    headers,
    include: [`-I${headers}`],
    link: [`-L${folder}`, '-Wl,--no-as-needed', '-lonnxruntime'],
    rpath: [`-Wl,-rpath,${folder}`],
  };
}

export const oldRelease = condaRelease('1.16.3');
export const newRelease = condaRelease('1.24.2');
export const releases = [oldRelease, newRelease];
