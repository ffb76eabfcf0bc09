import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { type AgentId, Dated, StartedWith } from '../../shared/model';
import { type SensitiveFlag, terminalAgentOf } from '../agents';
import { type ReportError, unlessMissing } from '../system/errors';
import type { Disposable } from '../system/events';
import { ensurePrivate, listFolder, readText } from '../system/files';
import { formatJson, tryReadJson } from '../system/json';
import type { Processes } from '../system/processes';
import { Queue } from '../system/scheduling';
import { privateIdsIn } from '../workspaces/privateValues';
import type { LiveSessions } from './liveSessions';
import { launchOfSession, pidOf, type ProcessLaunch } from './processLaunch';

const PastLaunch = z.object({
  version: z.literal(1),
  flags: z.array(z.string().startsWith('-')),
  fullAccess: z.boolean(),
  startedWith: StartedWith,
  /** Where it was last seen to run. */
  folder: Dated.optional(),
  shownMode: Dated.optional(),
});
export type PastLaunch = z.infer<typeof PastLaunch>;

const MOST_KEPT = 5000;

/** How each conversation was last started, for when it is resumed with no saved terminal or snapshot row. */
export class PastLaunches {
  readonly #folder: string;
  readonly #turns = new Queue();

  constructor(dataFolder: string) {
    this.#folder = join(dataFolder, 'launches');
  }

  /** Without one, the transcript alone says what the conversation needs. */
  async find(agent: AgentId, sessionId: string): Promise<PastLaunch | undefined> {
    return tryReadJson(PastLaunch, this.#fileOf(agent, sessionId));
  }

  /** Values that may hold keys are not kept for as long as this is. */
  async save(
    agent: AgentId,
    sessionId: string,
    { invocation, startedWith }: ProcessLaunch,
    cwd?: string,
  ): Promise<void> {
    const flags: string[] = [];
    const vital: string[] = [];
    for (const each of invocation.flags) {
      const flag = typeof each === 'string' ? await privateFlagIn(each) : each;
      if (typeof flag === 'string') flags.push(flag);
      else if (terminalAgentOf(agent).isVital(flag)) vital.push(flag.flag);
    }
    const launch: PastLaunch = {
      version: 1,
      flags,
      fullAccess: invocation.fullAccess,
      startedWith: { ...startedWith, lostFlags: [...(startedWith.lostFlags ?? []), ...vital] },
      folder: cwd === undefined ? undefined : { value: cwd, at: Date.now() },
    };
    await this.#update(agent, sessionId, (before) => ({ ...launch, shownMode: before?.shownMode }));
  }

  /** For a conversation whose launch has been saved. */
  saveShownMode(agent: AgentId, sessionId: string, shownMode: Dated): Promise<void> {
    return this.#update(agent, sessionId, (before) => before && { ...before, shownMode });
  }

  async removeOldest(mostKept = MOST_KEPT): Promise<void> {
    const names = await listFolder(this.#folder);
    if (names.length <= mostKept) return;
    const files: { file: string; at: number }[] = [];
    for (const file of names.map((name) => join(this.#folder, name)))
      files.push({ file, at: (await unlessMissing(stat(file)))?.mtimeMs ?? 0 });
    // A tenth more, or every new conversation would need this again.
    for (const { file } of files.sort((a, b) => b.at - a.at).slice(mostKept * 0.9))
      await rm(file, { force: true });
  }

  #update(
    agent: AgentId,
    sessionId: string,
    edit: (before?: PastLaunch) => PastLaunch | undefined,
  ): Promise<void> {
    return this.#turns.run(async () => {
      const launch = edit(await this.find(agent, sessionId));
      if (launch) await ensurePrivate(this.#fileOf(agent, sessionId), formatJson(launch));
    });
  }

  #fileOf(agent: AgentId, sessionId: string): string {
    return join(this.#folder, `${agent}-${encodeURIComponent(sessionId)}.json`);
  }
}

/** A restored agent names the private file that holds a value which was first given inline. */
async function privateFlagIn(word: string): Promise<string | SensitiveFlag> {
  const [, flag, file] = /^(--[^=]+)=(.+)$/s.exec(word) ?? [];
  if (!flag || !file || privateIdsIn(JSON.stringify(file)).length === 0) return word;
  return { flag, value: (await readText(file)) ?? '', pass: 'path' };
}

interface Parts {
  readonly pastLaunches: PastLaunches;
  readonly liveSessions: LiveSessions;
  readonly processes: Processes;
  readonly reportError: ReportError;
}

/** Saves the launch of each conversation that a person runs, once it has a message. */
export function recordLaunches({ pastLaunches, liveSessions, processes, reportError }: Parts): Disposable {
  let recorded = new Set<string>();
  return liveSessions.onDidChange(() => {
    const before = recorded;
    recorded = new Set();
    for (const session of liveSessions.running) {
      const { agent, id, conversation, cwd } = session;
      const pid = pidOf(session);
      if (pid === undefined || !conversation) continue;
      const run = JSON.stringify([id, pid, cwd]);
      recorded.add(run);
      if (before.has(run)) continue;
      launchOfSession(terminalAgentOf(agent), session, processes)
        .then(async (launch) => {
          // One that has just ended shows nothing, which must not replace what was saved.
          if (await processes.find(pid)) await pastLaunches.save(agent, id, launch, cwd);
          await pastLaunches.removeOldest();
        })
        .catch(reportError);
    }
  });
}
