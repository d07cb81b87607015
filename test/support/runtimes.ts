import { existsSync } from 'node:fs';
import path from 'node:path';
import { npmRuntime as fromNpm } from '../../scripts/examples.mjs';
import { findTool } from '../../scripts/tools.mjs';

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
