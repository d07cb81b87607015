import { InputError } from '../../data/input-error';

/** The probe ended before it reached the plugin. The self-test can often say why. */
export class ProbeStartError extends InputError {
  constructor(readonly why: string) {
    super(`Opvet's probe did not start: ${why}`);
  }
}
