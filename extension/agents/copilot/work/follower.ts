import type { DeedFollower, Transcript } from '../../archive';
import { DeedLogs, problemsOf } from '../../deedLog';
import type { Deed, Deeds, Detail } from '../../deeds';
import { CopilotDeedReader } from './reader';

export class CopilotDeedFollower implements DeedFollower {
  readonly #logs: DeedLogs<CopilotDeedReader>;

  constructor(detail: Detail) {
    this.#logs = new DeedLogs((file) => new CopilotDeedReader(file), detail);
  }

  async read({ file }: Transcript): Promise<Deeds> {
    const logs = await this.#logs.updated([file], true);
    const deeds = logs.flatMap((log) => log.deeds);
    return {
      own: deeds.filter((deed) => !isSubagents(deed)),
      ofSubagents: [deeds.filter(isSubagents)],
      problems: problemsOf(logs),
    };
  }
}

function isSubagents(deed: Deed): boolean {
  return 'turnKey' in deed && deed.turnKey !== undefined;
}
