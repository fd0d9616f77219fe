import type { TestResult } from '../../../../shared/gate';

/** A test as a report gives it. */
export interface Entry {
  /** Its suites, then its own name. */
  readonly titles: readonly string[];
  readonly status: TestResult['status'];
  /** The file that declares it. Given only by reports that name it for passed tests too. */
  readonly file?: string;
  readonly line?: number;
  readonly message?: string;
  /** A stack or the like, which may name the place of a failure. */
  readonly trace?: string;
  /** It holds tests, and is listed because it failed itself. */
  readonly isWrapper?: boolean;
}
