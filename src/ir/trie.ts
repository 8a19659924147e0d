/** A map from lists of keys. Following one takes a fraction of the time that spelling it as a string would. */
export class Trie<Value> {
  value: Value | undefined = undefined;
  // Most nodes have only one branch, which then needs no map.
  private firstKey: unknown = undefined;
  private first: Trie<Value> | undefined = undefined;
  private others: Map<unknown, Trie<Value>> | undefined = undefined;

  /** The branch for this key, made if it is new. */
  at(key: unknown): Trie<Value> {
    if (!this.first) [this.firstKey, this.first] = [key, new Trie()];
    if (this.firstKey === key) return this.first;
    this.others ??= new Map();
    let branch = this.others.get(key);
    if (!branch) {
      branch = new Trie();
      this.others.set(key, branch);
    }
    return branch;
  }
}
