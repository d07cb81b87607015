import type { Outlived, PluginHook, RegisteredUnload, SourceFact } from '../../data/source-facts';
import type { Verdict } from '../rule';
import { aboutFact, aboutOutlived, nouns } from '../verdicts/about-source';

const hooks: Record<PluginHook['hook'], [problem: string, remedy: string]> = {
  thread: ['This thread is never joined', 'Stop and join it'],
  'thread-key': ["This key, whose destructor is the plugin's, is never deleted", 'Delete the key'],
  'signal-handler': ['This signal handler is never removed', 'Restore the previous handler'],
  'exit-callback': ['This on_exit callback cannot be removed', 'Use atexit, whose callbacks run'],
};

function closedTooSoon(fact: Outlived): Verdict {
  const isLatent = fact.outcome === 'handed-out' || fact.outcome === 'leaked' || fact.uncertain;
  const advice =
    fact.dependent === 'env'
      ? 'It will call into unmapped code. Release the Env first.'
      : `It will call into unmapped code. Release the ${nouns[fact.dependent]} first, or use RegisterCustomOpsLibrary_V2, which closes the library at the right time.`;
  return aboutOutlived(fact, isLatent ? 'warning' : 'error', advice);
}

function closedWhileRegistered(fact: RegisteredUnload): Verdict {
  const notes: Parameters<typeof aboutFact>[3] = [
    ['Its code is registered here', fact.registeredAt],
    ['The library is closed here', fact.closedAt],
  ];
  if (fact.registry === 'options') {
    const hint =
      "A static object's destructor closes this custom-op library at exit. A session that is destroyed later calls into unmapped code. Leave the library open, or use RegisterCustomOpsLibrary_V2.";
    return aboutFact(fact, 'info', hint, notes);
  }
  const subject = fact.atExit
    ? "A static object's destructor closes the library at exit"
    : 'The library is closed';
  const holder =
    fact.registry === 'other'
      ? 'what it registered is still registered'
      : `${fact.registry.runtime} cannot unregister the ${fact.registry.keeps} that it took from it`;
  const message = `${subject}, but ${holder}. The registry is left pointing into unmapped code. Leave the library open.`;
  return aboutFact(fact, 'warning', message, notes);
}

function leftBehind(fact: PluginHook): Verdict {
  const [problem, remedy] = hooks[fact.hook];
  const message = `${problem}, so it calls into unmapped code once ONNX Runtime unloads the plugin. ${remedy} when the library is unloaded.`;
  return aboutFact(fact, 'warning', message);
}

export function inSource(fact: SourceFact): Verdict[] {
  if (fact.kind === 'outlived' && fact.resource === 'library') return [closedTooSoon(fact)];
  if (fact.kind === 'registered-unload') return [closedWhileRegistered(fact)];
  return fact.kind === 'plugin-hook' ? [leftBehind(fact)] : [];
}
