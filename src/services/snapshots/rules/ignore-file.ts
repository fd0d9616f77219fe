import ignore, { type Ignore } from 'ignore';

/** The patterns of one ignore file. */
export class IgnoreFile {
  private readonly matchers: Ignore[] = [];
  private patterns: Ignore | undefined;

  constructor(
    private readonly text: string,
    private readonly ignoreCase: boolean,
  ) {}

  /**
   * True if ignored, false if negated, undefined if no pattern matches. `path` is relative to this file's
   * folder, and ends in `/` for a folder.
   */
  match(path: string): boolean | undefined {
    const parents = path.slice(0, -1).split('/').length - 1;
    const { ignored, unignored } = (this.matchers[parents] ??= this.matcherAtDepth(parents)).test(path);
    return ignored || unignored ? ignored : undefined;
  }

  /**
   * The library ignores all that is below a folder which this file ignores, but another file may have
   * re-included that folder. So negate every parent folder, which makes the library match only the path itself.
   */
  private matcherAtDepth(parents: number): Ignore {
    const options = { ignoreCase: this.ignoreCase, allowRelativePaths: true };
    this.patterns ??= ignore(options).add(this.text);
    const negations = Array.from({ length: parents }, (_, depth) => `!/${'*/'.repeat(depth + 1)}`);
    return ignore(options).add(this.patterns).add(negations);
  }
}
