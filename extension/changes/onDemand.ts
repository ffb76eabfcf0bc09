import type { SessionChanges } from '../../shared/changes';
import type { StoredSession } from '../history/port';
import { Emitter } from '../system/events';
import type { Changes, ChangesParts } from './sessionChanges';

/** `Changes`, whose code loads when it is first needed. */
export class ChangesOnDemand {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  #loaded: Promise<Changes> | undefined;

  constructor(private readonly parts: ChangesParts) {}

  load(): Promise<Changes> {
    return (this.#loaded ??= import('./sessionChanges').then(({ Changes }) => {
      const changes = new Changes(this.parts);
      changes.onDidChange(() => this.#changed.fire());
      return changes;
    }));
  }

  async describe(session: StoredSession): Promise<SessionChanges> {
    return (await this.load()).describe(session);
  }
}
