import type { MissingSetUp } from '../../data/source-facts';
import type { Verdict } from '../rule';
import { aboutFact } from '../verdicts/about-source';

const nullApi = 'With ORT_API_MANUAL_INIT, that calls through a null pointer';

/** The message, and what happens at the fact's other place. */
function explain({ fault, name, dependsOnCaller }: MissingSetUp): [string, string] {
  const env = name ? `The Env '${name}'` : 'The Env';
  switch (fault) {
    case 'null-env':
      return [
        `${env} is empty when a session is made from it, which crashes. Create the Env first. Ort::Env{nullptr} makes none, and an Ort::Env that was moved from is empty.`,
        'The session is created here',
      ];
    case 'env-gone':
      return [
        `${env} is already gone when this session is made from it, which crashes. Keep the Env until after the last session.`,
        'The Env ends here',
      ];
    case 'unset-release':
      return [
        `${env} is released on a path that never set it. That aborts, or takes away another Env's reference. Initialise the pointer to null, which is safe to release.`,
        'It is declared here with no value',
      ];
    case 'logs-before-env':
      return [
        `${name ?? 'This'} is called before the Env is created. It throws as soon as it logs${dependsOnCaller ? ', unless a caller has made another Env' : ''}. Create the Env before this call.`,
        'The Env is created here',
      ];
    case 'used-before-api':
      return [
        `${name ?? 'The C++ API'} is used before Ort::InitApi has run. ${nullApi}${dependsOnCaller ? ', unless a caller has set it' : ''}. Call Ort::InitApi first.`,
        'Ort::InitApi is called here',
      ];
    case 'ends-before-api':
      return [
        `'${name ?? ''}' is destroyed on a path where Ort::InitApi has not run. ${nullApi}, even for an empty wrapper. Keep it in a std::optional, and fill that after Ort::InitApi.`,
        'The program ends here',
      ];
  }
}

export function missingSetUp(fact: MissingSetUp): Verdict {
  const [message, note] = explain(fact);
  return aboutFact(fact, fact.dependsOnCaller ? 'warning' : 'error', message, [
    [note, fact.otherAt],
  ]);
}
