// The conda-forge programs that tests and benchmarks run against.
import { spawnSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { toolsFolder } from './paths.mjs';

const onnxruntime = (version) => ({
  spec: `onnxruntime-cpp=${version}=*cpu`,
  proof: 'lib/libonnxruntime.so',
});

const codeServer = (version) => ({ spec: `code-server=${version}`, proof: 'share/code-server' });

const pytorch = (version, ...packages) => ({
  spec: [`pytorch=${version}=cpu_generic*`, ...packages.map((each) => `${each}=*cpu*`)],
  proof: 'lib/libtorch_cpu.so',
});

/** Each test project's VS Code: the oldest that Opvet supports, and a recent one. */
export const editors = {
  'editor-1.99': 'code-server-4.99.4',
  'editor-1.114': 'code-server-4.114.0',
};

const tools = {
  'onnxruntime-1.16.3': onnxruntime('1.16.3'),
  'onnxruntime-1.24.2': onnxruntime('1.24.2'),
  'code-server-4.99.4': codeServer('4.99.4'),
  'code-server-4.114.0': codeServer('4.114.0'),
  'python-onnxruntime': { spec: 'onnxruntime=1.24.2=*cpu', proof: 'bin/python' },
  'pytorch-2.3.1': pytorch('2.3.1', 'torchvision=0.18.1', 'pytorch_scatter=2.1.2'),
  'pytorch-2.13.0': pytorch('2.13.0', 'torchvision=0.28.0'),
  'node-for-windows': { spec: 'nodejs=20.20.0', proof: 'node.exe', platform: 'win-64' },
  'glibc-2.28': {
    spec: 'sysroot_linux-64=2.28',
    proof: 'x86_64-conda-linux-gnu/sysroot/lib64/libc.so.6',
  },
  patchelf: { spec: 'patchelf', proof: 'bin/patchelf' },
};

/** The tool's prefix, or undefined when it is not installed. */
export function findTool(name) {
  const prefix = path.join(toolsFolder, name);
  return existsSync(path.join(prefix, tools[name].proof)) ? prefix : undefined;
}

/** The tool's prefix, after installing it if micromamba is present. */
export function installTool(name) {
  if (findTool(name) || spawnSync('micromamba', ['--version']).error) return findTool(name);
  const prefix = path.join(toolsFolder, name);
  const specs = [tools[name].spec].flat();
  console.log(`Installing ${specs.join(' ')} into ${prefix}`);
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  const platform = tools[name].platform ? ['--platform', tools[name].platform] : [];
  const { status } = spawnSync(
    'micromamba',
    ['create', '--yes', '--quiet', '--prefix', prefix, ...channel, ...platform, ...specs],
    { stdio: 'inherit' },
  );
  // Half an installation would pass for a whole one next time.
  if (status !== 0) rmSync(prefix, { recursive: true, force: true });
  return findTool(name);
}
