import { spellingOf } from './names';
import type { Thread } from './thread';

type Member = Pick<Thread, 'name' | 'declared'>;

/** How threads are linked. Hand edits can leave a link one-sided, dangling or in a ring, and none hides a thread. */
export class ThreadTree {
  readonly #names: readonly string[];
  readonly #bySpelling: ReadonlyMap<string, string>;
  /** Every thread that either side calls a parent, the child's own choice first. */
  readonly #claimed = new Map<string, Set<string>>();
  readonly #related = new Map<string, Set<string>>();
  readonly #parents = new Map<string, string>();

  constructor(threads: readonly Member[]) {
    this.#names = threads.map(({ name }) => name);
    const spelled = this.#names.map((name) => [spellingOf(name), name] as const);
    this.#bySpelling = new Map([...spelled, ...this.#names.map((name) => [name, name] as const)]);
    for (const { name, declared } of threads) {
      this.#claimed.set(name, new Set(this.#others(name, declared.parents)));
      this.#related.set(name, new Set(this.#others(name, declared.related)));
    }
    for (const { name, declared } of threads) {
      for (const child of this.#others(name, declared.children)) this.#claimed.get(child)?.add(name);
      for (const other of this.#others(name, declared.related)) this.#related.get(other)?.add(name);
    }
    for (const name of this.#names) {
      const parent = this.claimedParentsOf(name).find((each) => !this.#isShownUnder(each, name));
      if (parent !== undefined) this.#parents.set(name, parent);
    }
  }

  /** The thread that a name in a README stands for. */
  meaningOf(written: string): string | undefined {
    return this.#bySpelling.get(written) ?? this.#bySpelling.get(spellingOf(written));
  }

  parentOf(name: string): string | undefined {
    return this.#parents.get(name);
  }

  /** Without a name, the threads at the top. */
  childrenOf(name: string | undefined): string[] {
    return this.#names.filter((each) => this.#parents.get(each) === name);
  }

  relatedTo(name: string): string[] {
    return [...(this.#related.get(name) ?? [])];
  }

  claimedParentsOf(name: string): string[] {
    return [...(this.#claimed.get(name) ?? [])];
  }

  /** By any claim. A thread counts as its own descendant. */
  descendsFrom(name: string, ancestor: string): boolean {
    const reached = new Set([name]);
    for (const each of reached) for (const parent of this.claimedParentsOf(each)) reached.add(parent);
    return reached.has(ancestor);
  }

  #isShownUnder(name: string, ancestor: string): boolean {
    let each: string | undefined = name;
    while (each !== undefined && each !== ancestor) each = this.#parents.get(each);
    return each !== undefined;
  }

  #others(own: string, written: readonly string[]): string[] {
    return written.flatMap((each) => this.meaningOf(each) ?? []).filter((name) => name !== own);
  }
}
