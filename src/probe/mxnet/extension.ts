// Lists an MXNet extension library, in the order in which MXNet loads one.
import { limits } from '../../data/probe';
import { abis, unversionedAbi } from '../../runtimes/mxnet/abi';
import type { Abi } from '../../runtimes/mxnet/abi';
import { muteOutput } from '../system/containment';
import { PluginFailure, record, step } from '../journal';
import { indexes, outputs, readMessage } from '../memory';
import { call, raw, signature } from '../native';
import type { Plugin } from '../plugin';
import { getNumber, listOperators, listPartitioners, listPasses } from './registry';
import type { Parser } from './registry';

const keptMessages = 30;

export const initializeSignature = signature('int', 'int');
const getMessage = signature('void', 'int', 'pointer');
const parseAttributes = signature(
  'int',
  'pointer',
  'pointer',
  'pointer',
  'int',
  'pointer',
  'pointer',
);

export function registerExtension(
  plugin: Plugin,
  entry: string,
): { hostVersion: number; parsers: Parser[] } {
  const abi = readAbi(plugin);
  const hostVersion = initialize(plugin, entry, abi);
  if (abi === unversionedAbi) return { hostVersion, parsers: [] };

  const parsers = listOperators(plugin);
  listPartitioners(plugin);
  listPasses(plugin);
  return { hostVersion, parsers };
}

function readAbi(plugin: Plugin): Abi {
  const getVersion = plugin.find('_opVersion');
  if (!getVersion) return unversionedAbi;
  step('running _opVersion');
  const version = call(getVersion, getNumber);
  const abi = abis[version];
  if (!abi) throw new PluginFailure({ cause: 'unknown-abi', version });
  record({ type: 'abi', version });
  return abi;
}

/** The end of the library's list of messages, which only grows, and the length of that list. */
function readMessages(plugin: Plugin, abi: Abi, seen: number) {
  if (!abi.hasMessages) return { messages: [], count: 0 };
  step('reading its messages');
  const all = indexes(call(plugin.require('_msgSize'), getNumber), 'messages');
  const messages = all
    .slice(seen)
    .slice(-keptMessages)
    .map((index) => {
      const { text } = outputs(['text']);
      call(plugin.require('_msgGet'), getMessage, index, text);
      return readMessage(raw.readPointer(text)).trim();
    });
  return { messages, count: all.length };
}

/** Several releases share an ABI, and a library may insist on one of them. Gives the one that it took. */
function initialize(plugin: Plugin, entry: string, abi: Abi): number {
  let refusal: string[] | undefined;
  let seen = 0;
  for (const hostVersion of abi.hostVersions) {
    step(`running ${entry}`);
    const accepted = call(plugin.require(entry), initializeSignature, hostVersion) !== 0;
    const { messages, count } = readMessages(plugin, abi, seen);
    if (accepted) {
      recordMessages(messages);
      return hostVersion;
    }
    refusal ??= messages;
    seen = count;
  }
  recordMessages(refusal);
  throw new PluginFailure({ cause: 'refused', entry, text: refusal?.join('; ') ?? '' });
}

function recordMessages(messages: string[] = []): void {
  for (const text of messages) record({ type: 'message', text });
}

/** Attribute names cannot be discovered, and a parser that is given none may rightly fail or throw. */
export function askCounts(plugin: Plugin, parsers: Parser[], first: number): void {
  const parse = plugin.find('_opCallParseAttrs');
  if (!parse) return;
  muteOutput();
  for (const [index, { operator, target }] of parsers.entries()) {
    if (index < first || !target) continue;
    step(`asking ${operator} for its input and output counts`, { optionalFor: index });
    const { inputs, results, nothing } = outputs(['inputs', 'results', 'nothing']);
    if (!call(parse, parseAttributes, target, nothing, nothing, 0, inputs, results)) continue;
    const answer = { inputs: raw.readInt(inputs), outputs: raw.readInt(results) };
    if (Object.values(answer).every((count) => count >= 0 && count <= limits.arguments)) {
      record({ type: 'counts', operator: index, ...answer });
    }
  }
}
