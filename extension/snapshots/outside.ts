import { setTimeout as delay } from 'node:timers/promises';
import { terminalAgentOf } from '../agents';
import { locateExecutable } from '../launch/executables';
import type { LaunchExecutor } from '../launch/executor';
import type { LaunchStep } from '../launch/planRestore';
import type { LaunchPreparer, Prepared } from '../launch/prepareLaunch';
import { messageOf } from '../system/errors';
import type { Processes } from '../system/processes';
import type { RunRef } from '../windows/openTerminal';
import type { PresencePublisher } from '../windows/publisher';
import type { Located } from '../workspaces/lookup';
import type { PrivateValues } from '../workspaces/privateValues';
import type { WorkspaceStore } from '../workspaces/store';
import { fullTerminalOf, holderOf, RestoreItem } from './items';
import {
  type ItemRequest,
  type Planned,
  plannedFrom,
  type PlanParts,
  previewOf,
  requestsFor,
  Verdict,
} from './plan';
import type { ProgramTab, Project, TerminalProgram } from './targets/target';

// A restore from the command line, into tmux or Windows Terminal.

export interface OutsideParts extends PlanParts {
  readonly store: WorkspaceStore;
  readonly executor: LaunchExecutor;
  readonly preparer: LaunchPreparer;
  readonly presence: PresencePublisher;
  readonly processes: Processes;
  readonly privateValues: PrivateValues;
}

interface Opening {
  readonly planned: Planned;
  readonly tab: ProgramTab;
}

const SHOW_UP_MS = 15_000;

/** For a dry run, which reads no workspace. A value that may hold a key and would stand on the command line is left out. */
export async function previewOutside(
  items: readonly RestoreItem[],
  parts: OutsideParts,
): Promise<{ verdicts: Verdict[]; projects: Project[] }> {
  const plan = await previewOf(await withTerminals(await requestsFor(items, parts), parts), parts);
  const [verdicts, openings]: [Verdict[], Opening[]] = [[], []];
  for (const planned of plan) {
    try {
      if (planned.launch) openings.push({ planned, tab: await maskedTabOf(planned, planned.launch, parts) });
      verdicts.push(planned.verdict);
    } catch (error) {
      verdicts.push({ ...planned.verdict, action: 'skip', reason: messageOf(error) });
    }
  }
  return { verdicts, projects: byProject(openings).map(projectOf) };
}

async function maskedTabOf(planned: Planned, step: LaunchStep, parts: OutsideParts): Promise<ProgramTab> {
  const { preparer, settings, userHome } = parts;
  const agent = terminalAgentOf(planned.item.agent);
  const executable = await locateExecutable(agent, settings.executableOf(agent.id), userHome);
  const tab = tabOf(planned, await preparer.preview(step, executable));
  const secrets = agent
    .parseArguments(planned.item.args)
    .flags.flatMap((each) => (typeof each !== 'string' && each.pass === 'text' ? each : []));
  const args = tab.command.args.map((word, index, words) => {
    // An agent may take a value only as a word of its own.
    if (secrets.some(({ flag, value }) => word === value && words[index - 1] === flag)) return '…';
    return secrets.some(({ flag, value }) => word === `${flag}=${value}`) ? word.replace(/=.*/s, '=…') : word;
  });
  return { ...tab, command: { ...tab.command, args } };
}

export async function restoreOutside(
  items: readonly RestoreItem[],
  target: TerminalProgram,
  parts: OutsideParts,
): Promise<{ verdicts: Verdict[]; projects: Project[]; failed: boolean }> {
  const { executor, window, presence, processes } = parts;
  let asked = await requestsFor(items, parts);
  const { steps, claims } = await executor.claim(async () => {
    asked = await withTerminals(asked, parts);
    return asked.flatMap(({ request }) => request ?? []);
  }, 'outside');
  const plan = plannedFrom(asked, steps);
  const runOf = (planned: Planned): RunRef | undefined =>
    claims.find(({ step }) => step === planned.launch)?.run;
  const failures = new Map<Planned, string>();
  const fail = (planned: Planned, error: unknown): void => {
    failures.set(planned, messageOf(error));
    window.remove(runOf(planned));
  };

  const openings: Opening[] = [];
  for (const planned of plan) {
    const claim = claims.find(({ step }) => step === planned.launch);
    try {
      if (claim) openings.push({ planned, tab: tabOf(planned, await executor.prepare(claim)) });
    } catch (error) {
      fail(planned, error);
    }
  }
  for (const group of byProject(openings)) {
    const opened = await target.open(projectOf(group));
    for (const [index, { planned }] of group.entries()) {
      const { shellPid, error } = opened[index] ?? {};
      const found = shellPid === undefined ? undefined : await processes.find(shellPid);
      if (error !== undefined) fail(planned, error);
      if (found)
        window.apply(runOf(planned), {
          type: 'shellStarted',
          shell: { pid: found.pid, start: found.start },
          getsAgent: true,
        });
      window.apply(runOf(planned), { type: 'promptReached', isBusy: false });
    }
    // With its shell on record, a claim outlives a Ctrl-C during the wait below.
    await presence.publish();
  }
  await releaseThoseThatShowUp(parts);

  const verdicts = plan.map((planned): Verdict => {
    const [{ verdict }, run, failure] = [planned, runOf(planned), failures.get(planned)];
    if (failure !== undefined) return { ...verdict, action: 'skip', reason: failure };
    return run && window.current(run)
      ? { ...verdict, reason: 'It has not shown up yet. Check its terminal.' }
      : verdict;
  });
  return { verdicts, projects: byProject(openings).map(projectOf), failed: failures.size > 0 };
}

/** One at a trust dialog stays claimed for as long as its shell is busy. */
async function releaseThoseThatShowUp({ window, liveSessions }: OutsideParts): Promise<void> {
  const deadline = Date.now() + SHOW_UP_MS;
  while (window.terminals.length > 0 && Date.now() < deadline) {
    await delay(200);
    await liveSessions.refresh();
    for (const open of window.terminals)
      if (liveSessions.running.some(({ id }) => id === open.sessionId)) window.remove(open);
  }
}

/** A row keeps its own flags. If a closed terminal has its conversation saved, it takes that id, and so its role and hooks. */
async function withTerminals(asked: readonly ItemRequest[], parts: OutsideParts): Promise<ItemRequest[]> {
  const { store, otherWindows, privateValues } = parts;
  await otherWindows.refresh();
  const isFree = ({ workspace, terminal }: Located): boolean =>
    !store.isReadOnly(workspace.id) &&
    !otherWindows.holdings.some(({ terminalId }) => terminalId === terminal.id);
  const found: ItemRequest[] = [];
  for (const { item, request } of asked) {
    const holder = holderOf(item, store.workspaces);
    const id = holder && isFree(holder) && { id: holder.terminal.id };
    found.push({
      item,
      request: request && { ...request, terminal: { ...(await fullTerminalOf(item, privateValues)), ...id } },
    });
  }
  return found;
}

function tabOf({ item: { name, agent, colour } }: Planned, { spec, command }: Prepared): ProgramTab {
  if (!command) throw new Error('A snapshot holds only agents.');
  return {
    name,
    agent: terminalAgentOf(agent).label,
    colour,
    cwd: spec.cwd,
    command,
    unset: Object.keys(spec.env),
  };
}

function byProject(openings: readonly Opening[]): Opening[][] {
  const names = new Set(openings.map(({ planned }) => planned.item.project));
  return [...names].map((name) => openings.filter(({ planned }) => planned.item.project === name));
}

function projectOf(group: readonly Opening[]): Project {
  const { project = '', colour = '' } = group[0]?.planned.item ?? {};
  return { name: project, colour, tabs: group.map(({ tab }) => tab) };
}
