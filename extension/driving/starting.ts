import { setTimeout as delay } from 'node:timers/promises';
import type { Workspace } from '../../shared/model';
import { terminalAgentOf } from '../agents';
import type { Holders } from '../holder/port';
import type { HeldAgents } from '../keepAlive/heldAgents';
import { taskWords } from '../launch/newAgent/setup';
import type { NewTerminals } from '../launch/newTerminals';
import type { Opener } from '../launch/opener';
import type { AgentState } from '../sessions/state/agentState';
import type { AgentStates } from '../sessions/state/agentStates';
import { machineOf } from '../sessions/state/places';
import { action, type Actions } from '../system/action';
import { waitUntil } from '../system/events';
import { Queue } from '../system/scheduling';
import type { Outcomes } from '../terminals/outcomes';
import type { Editor } from '../windows/editor';
import { onAnotherMachine } from '../windows/goToWindow';
import { findByReference, terminalIdsOf } from '../workspaces/lookup';
import type { WorkspaceStore } from '../workspaces/store';
import type { Targets } from '../workspaces/targets';
import type { WorktreePreparer } from '../worktrees/preparer';
import { NOT_HERE, type Fate, REQUESTS } from './protocol';
import type { SessionIdentifier } from '../sessions/identifier';
import type { OtherWindows } from '../windows/otherWindows';
import type { SessionTracker } from '../sessions/tracker';

interface Parts {
  readonly isBackground?: boolean;
  readonly store: WorkspaceStore;
  readonly otherWindows: OtherWindows;
  readonly identifier: SessionIdentifier;
  readonly tracker: SessionTracker;
  readonly agentStates: AgentStates;
  readonly holders: Pick<Holders, 'read' | 'heldElsewhere'>;
  readonly heldAgents: HeldAgents;
  readonly callerVariables: Map<string, NodeJS.ProcessEnv>;
  readonly outcomes: Outcomes;
  readonly targets: Targets;
  readonly worktrees: WorktreePreparer;
  readonly newTerminals: NewTerminals;
  readonly opener: Opener;
  readonly editor: Editor;
  readonly env: NodeJS.ProcessEnv;
}

/** By then an agent that has no session counts as waiting, or as failed. */
const START_MS = 100_000;
const PROMPT_MS = 20_000;
const LOOK_MS = 100;

/** Starting and stopping agents for the command line. None of these asks anything that the editor's own would not. */
export function startingActions(parts: Parts): Actions {
  const { isBackground, store, agentStates, heldAgents, callerVariables, outcomes, targets, editor } = parts;
  /** Two commands at once would each find no workspace of that name, and each make one. */
  const making = new Queue();

  function workspaceFor(name: string | undefined, folder: string): Promise<Workspace | undefined> {
    return making.run(async () => {
      if (name === undefined) return targets.workspaceFor(folder, { mayBeActive: false });
      await store.reload();
      return findByReference(store.workspaces, name).length > 0
        ? targets.workspace(name)
        : targets.create(name);
    });
  }

  function lend(terminalIds: readonly string[], env: NodeJS.ProcessEnv): void {
    if (isBackground) for (const id of terminalIds) callerVariables.set(id, env);
  }

  function until(id: string, holds: (state: AgentState) => boolean, ms: number): Promise<boolean> {
    const isOver = (): boolean => {
      const state = agentStates.ofTerminal(id);
      return !state || holds(state);
    };
    return waitUntil(isOver, agentStates.onDidChange, ms);
  }

  /** Another peer has taken its holder, and is yet to say so. */
  async function isChangingHands(id: string): Promise<boolean> {
    if (agentStates.ofTerminal(id)?.isOpen) return false;
    const { living } = await parts.holders.read();
    await parts.otherWindows.refresh();
    return living.some(({ terminalId, stopping }) => terminalId === id && !stopping);
  }

  async function fateOf(id: string, wasRunning: boolean): Promise<Fate> {
    for (const deadline = performance.now() + START_MS; performance.now() < deadline;) {
      await until(id, ({ phase }) => phase !== 'starting', deadline - performance.now());
      if (!(await isChangingHands(id))) break;
      await delay(LOOK_MS);
    }
    const state = agentStates.ofTerminal(id);
    if (!state?.saved) throw new Error('That terminal is no longer in a workspace.');
    const { saved, sessionId, session, phase, detail, hint } = state;
    const known = { terminalId: id, name: saved.terminal.name, sessionId };
    const machine = machineOf(state.place);
    if (machine !== undefined) return { ...known, state: 'running', reason: onAnotherMachine(machine) };
    if (phase === 'asleep') return { ...known, state: 'asleep' };
    if (saved.terminal.kind === 'plain' && !state.isOpen && isBackground)
      return { ...known, state: 'skipped', reason: 'A plain terminal needs an editor window.' };
    if (outcomes.all.get(id)?.kind === 'declined' && !state.isOpen)
      return {
        ...known,
        state: 'failed',
        reason: 'It is not clear which conversation it is to have. Open it in the editor.',
      };
    if (!state.isOpen && (await parts.holders.heldElsewhere()).includes(id))
      return { ...known, state: 'running', reason: 'It is kept alive on another machine.' };
    if (
      saved.terminal.kind === 'agent' ? !session && (phase === 'gone' || phase === 'starting') : !state.isOpen
    )
      return { ...known, state: 'failed', reason: detail ?? hint ?? 'It was closed.' };
    if (!session && phase === 'waiting') return { ...known, state: 'waiting', reason: detail };
    return { ...known, state: wasRunning ? 'running' : 'started' };
  }

  return {
    startAgent: action({
      viaSocket: true,
      argument: REQUESTS.startAgent,
      async run({ terminal: id, agent, prompt, args, cwd: given, workspace: named, name, worktree, env }) {
        const { homeVariable, variables } = terminalAgentOf(agent);
        // A tab would run it on another key or endpoint than the caller's.
        const differs = variables.switches.some((each) => env[each] && env[each] !== parts.env[each]);
        if ((differs && !isBackground) || !(await editor.isConnected())) return NOT_HERE;
        const parsed = terminalAgentOf(agent).parseArguments(args);
        if (prompt !== '' && parsed.once.includes('--'))
          throw new Error('There is a prompt among the arguments after -- too. Give only one.');
        const invocation = {
          ...parsed,
          name: name ?? parsed.name,
          once: [...parsed.once, ...taskWords(prompt)],
        };
        await store.reload();
        if (!store.locate(id)) {
          const folder = await parts.newTerminals.existingFolder(given);
          const cwd = worktree === undefined ? folder : await parts.worktrees.open(folder, worktree);
          const workspace = await workspaceFor(named, folder);
          if (!workspace) throw new Error('No workspace was made.');
          lend([id], env);
          await parts.newTerminals.start(agent, workspace, cwd, invocation, { id, home: env[homeVariable] });
        }
        const fate = await fateOf(id, false);
        // Or a `wait` that follows could find it still idle.
        const hasBegun = ({ status, session }: AgentState): boolean =>
          status !== 'idle' || session?.lastReply !== undefined;
        if (prompt !== '' && fate.state === 'started') await until(id, hasBegun, PROMPT_MS);
        // An agent may have chosen its session's id itself, which must be on disk before the caller relies on it.
        await parts.tracker.track();
        await store.flush();
        return fate;
      },
    }),

    openWorkspace: action({
      viaSocket: true,
      argument: REQUESTS.openWorkspace,
      async run({ workspace: named, env }) {
        if (!(await editor.isConnected())) return NOT_HERE;
        const workspace = await targets.workspace(named);
        if (!workspace) return [];
        await heldAgents.review();
        const all = terminalIdsOf(workspace);
        const runs = (id: string): boolean => {
          const state = agentStates.ofTerminal(id);
          return state?.agent === undefined
            ? state?.isOpen === true
            : state.phase !== 'gone' && state.phase !== 'asleep';
        };
        const running = all.filter(runs);
        const wanted = workspace.terminals.flatMap((terminal) =>
          (terminal.kind === 'agent' ? terminal.asleep : isBackground) ? [] : terminal.id,
        );
        lend(
          wanted.filter((id) => !running.includes(id)),
          env,
        );
        await parts.opener.open(workspace, wanted, { way: 'relaunch', mayRunElsewhere: true });
        return Promise.all(all.map((id) => fateOf(id, running.includes(id))));
      },
    }),

    stopTerminal: action({
      viaSocket: true,
      argument: REQUESTS.stopTerminal,
      async run({ terminal: id }): Promise<Fate> {
        await heldAgents.review();
        const { saved, sessionId, isOpen, title, place } = agentStates.ofTerminal(id) ?? {};
        if (!saved) throw new Error('That terminal is no longer in a workspace.');
        const machine = place && machineOf(place);
        if (machine !== undefined) throw new Error(`${onAnotherMachine(machine)} Stop it there.`);
        await parts.identifier.sweep([]);
        await store.flush();
        await heldAgents.stop([id]);
        await parts.tracker.whenClosedSessionsEnd();
        const isOver = (state: AgentState): boolean =>
          !state.isOpen && state.session?.owner?.kind !== 'interactive';
        await parts.otherWindows.refresh();
        if (!(await until(id, isOver, isOpen ? PROMPT_MS : 0)))
          throw new Error(`"${title ?? ''}" runs where it cannot be stopped from here. Quit it there.`);
        return { terminalId: id, name: saved.terminal.name, sessionId, state: isOpen ? 'stopped' : 'closed' };
      },
    }),
  };
}
