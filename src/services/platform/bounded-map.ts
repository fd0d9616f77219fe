/** A cache whose keys keep coming, as worktrees and threads do. It drops the entry that was set longest ago. */
export class BoundedMap<Key, Value> extends Map<Key, Value> {
  constructor(private readonly limit: number) {
    super();
  }

  override set(key: Key, value: Value): this {
    this.delete(key);
    super.set(key, value);
    const oldest = this.keys().next();
    if (this.size > this.limit && !oldest.done) this.delete(oldest.value);
    return this;
  }
}
