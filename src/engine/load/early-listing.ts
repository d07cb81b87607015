// Tells of a library's operators while their attributes are still being learnt.
import type { Library } from '../../data/library';
import type { Listing } from '../../data/library-evidence';
import type { ProbeRecord } from '../../data/probe';
import type { OnRecord } from '../probe/child';
import { listingOf } from './listing';

/** Most attributes are known sooner, and their rows should not flicker at each reload. */
const waitMilliseconds = 250;

export class EarlyListing {
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly onListed: (listing: Listing) => void) {}

  /** Tells of it soon, unless it is withdrawn or another is offered. */
  offer(listing: () => Listing): void {
    this.withdraw();
    this.timer = setTimeout(() => this.onListed(listing()), waitMilliseconds);
  }

  withdraw(): void {
    clearTimeout(this.timer);
  }

  /** Follows one child's journal, and offers its listing once that is whole. */
  follower(library: Library): OnRecord {
    const records: ProbeRecord[] = [];
    let isOver = false;
    return (record) => {
      if (isOver) return;
      isOver = record.type === 'listed' || record.type === 'probe-error';
      records.push(record);
      // A plugin can write to the journal, and `listingOf` throws if no step was taken.
      if (record.type !== 'listed' || !records.some(({ type }) => type === 'step')) return;
      const ending = { by: 'finishing' } as const;
      const outcome = { records, ending, output: '', sanitized: [], sections: [] };
      this.offer(() => listingOf(library, outcome));
    };
  }
}
