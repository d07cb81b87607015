import { abiMismatch } from './abi-mismatch';
import { apiVersion } from './api-version';
import { badFile } from './bad-file';
import { breakingChange } from './breaking-change';
import { danglingPointer } from './dangling-pointer';
import { doubleEnv } from './double-env';
import { entryPoint } from './entry-point';
import { envLifetime } from './env-lifetime';
import { growingLeak } from './growing-leak';
import { invalidRegistration } from './invalid-registration';
import { missingDependency } from './missing-dependency';
import { opLifetime } from './op-lifetime';
import { pluginCrash } from './plugin-crash';
import type { Rule } from './rule';
import { signatureMismatch } from './signature-mismatch';
import { staleReload } from './stale-reload';
import { threadContext } from './thread-context';
import { undefinedSymbol } from './undefined-symbol';
import { unregisteredOperator } from './unregistered-operator';
import { unsafeUnload } from './unsafe-unload';
import { unusedRuntime } from './unused-runtime';
import { kernelMemory } from './kernel-memory';
import { kernelOutput } from './kernel-output';
import { kernelState } from './kernel-state';
import { wrongResult } from './wrong-result';
import { attributeMismatch } from './attribute-mismatch';

export const rules: Rule[] = [
  doubleEnv,
  unsafeUnload,
  envLifetime,
  opLifetime,
  danglingPointer,
  threadContext,
  pluginCrash,
  badFile,
  entryPoint,
  missingDependency,
  undefinedSymbol,
  abiMismatch,
  apiVersion,
  invalidRegistration,
  unregisteredOperator,
  signatureMismatch,
  staleReload,
  growingLeak,
  unusedRuntime,
  kernelMemory,
  kernelOutput,
  kernelState,
  wrongResult,
  attributeMismatch,
  breakingChange,
];

export const ruleList = rules.map(({ id, summary }) => ({ id, summary }));
