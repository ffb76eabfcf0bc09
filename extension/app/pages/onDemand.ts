import type { Disposable } from '../../system/events';

/** Something that costs work to keep up to date, and so exists only while a page shows it. */
export class OnDemand<Part extends Disposable> implements Disposable {
  #part: Part | undefined;

  constructor(private readonly open: () => Part) {}

  get current(): Part | undefined {
    return this.#part;
  }

  show(shown: boolean): Part | undefined {
    if (!shown) this.#part?.dispose();
    return (this.#part = shown ? (this.#part ?? this.open()) : undefined);
  }

  dispose(): void {
    this.show(false);
  }
}
