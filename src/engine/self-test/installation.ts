// Whether this copy of Opvet has native code that this machine can run.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { distFile } from '../../data/dist-file';
import { childEnvironment } from '../probe/environment';
import { unreportedSpelling } from '../probe/node/crash-reporter';

export const platform = `${process.platform}-${process.arch}`;

const modules = distFile('node_modules', '@koromix');
const moduleName = `koffi-${platform}`;
export const koffiModule = path.join(modules, moduleName);

export function packageFault(): string | undefined {
  const present = existsSync(modules) ? readdirSync(modules) : [];
  if (present.length > 0 && !present.includes(moduleName)) {
    const builtFor = present.map((name) => name.replace('koffi-', '')).join(' and ');
    return `This copy of Opvet is for ${builtFor}, and it is running on ${platform}. Install the package for ${platform}.`;
  }
  const lost = [distFile('probe.js'), koffiModule].find((file) => !existsSync(file));
  return lost && `${lost} is missing. Install Opvet again.`;
}

const cures: [symptom: RegExp, cure: string][] = [
  [/failed to map segment/, 'Install Opvet on a file system that is not mounted noexec.'],
  [/version `.+' not found/, 'This system is older than Opvet can run on.'],
  [/code signature/, 'macOS does not let this program load it.'],
];

/** koffi hides why its binary failed to load, so a child asks for the binary itself. */
const tryModule = 'try { require(process.argv[1]) } catch (error) { console.log(error.message) }';

export function nativeModuleFault(node: string, seconds: number): Promise<string | undefined> {
  const args = ['-e', tryModule, koffiModule];
  const options = { env: childEnvironment({}, []), timeout: seconds * 1000, windowsHide: true };
  return new Promise((resolve) => {
    execFile(unreportedSpelling(node), args, options, (error, stdout, stderr) => {
      if (typeof error?.code === 'string') {
        resolve(`${node} cannot be started (${error.code}).`);
        return;
      }
      const [complaint = ''] = (stdout || (error ? (error.signal ?? stderr) : '')).split(/\r?\n/);
      const cure =
        cures.find(([symptom]) => symptom.test(complaint))?.[1] ?? 'Install Opvet again.';
      resolve(
        error || complaint ? `koffi's binary does not load: ${complaint}. ${cure}` : undefined,
      );
    });
  });
}
