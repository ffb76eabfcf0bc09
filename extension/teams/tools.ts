import { isDeepStrictEqual } from 'node:util';
import * as l10n from '@vscode/l10n';
import type { AgentTerminal, Workspace } from '../../shared/model';
import type { DispatchRow } from '../../shared/teams';
import type { History } from '../history/port';
import type { AuditLog } from '../messages/auditLog';
import { cameBefore } from '../messages/clock';
import {
  type Check,
  currentDispatches,
  dispatchesIn,
  isUnderway,
  type Message,
  type MessageFiles,
} from '../messages/messageFile';
import type { MessageQueue } from '../messages/queue';
import { plainText } from '../messages/wording';
import type { AgentStates } from '../sessions/state/agentStates';
import { describeLack } from '../sessions/state/lack';
import { shortened } from '../system/text';
import type { Ui } from '../system/ui';
import { findByReference } from '../workspaces/lookup';
import { memberOf } from '../workspaces/roles';
import { whyNeverAfter } from './after';
import { sentences } from './checks/reported';
import type { CheckRunner } from './checks/runner';
import { dispatchDescriber, recordWait } from './dispatches';
import { excerptOf } from './excerpt';
import { forModel } from './forModel';
import { workFolderOf } from './landing/authors';
import type { Proposals } from './proposals';
import { recordResult } from './recordResult';
import { isUnheard } from './results';
import type { Tools } from './toolRouter';
import { waitFor } from './waiting';

const LONGEST_TOAST = 300;

interface Parts {
  readonly agentStates: AgentStates;
  readonly messageFiles: MessageFiles;
  readonly messageQueue: MessageQueue;
  readonly audit: AuditLog;
  readonly proposals: Pick<Proposals, 'propose' | 'of'>;
  readonly checks: Pick<CheckRunner, 'read' | 'record'>;
  readonly history: History;
  readonly ui: Ui;
}

/** Every tool looks only into the caller's own workspace. What they say is for a model, and stays in English. */
export function teamTools(parts: Parts): Tools {
  const { agentStates, messageFiles, messageQueue, audit, proposals, checks, history, ui } = parts;
  const describe = ({ id }: Workspace, message: Message): DispatchRow =>
    dispatchDescriber(messageFiles.get(id).messages, (to) => agentStates.ofTerminal(to), Date.now())(message);
  return {
    async list_agents(_, { caller }) {
      const { workspace } = caller;
      await messageFiles.reload();
      const dispatches = currentDispatches(messageFiles.get(workspace.id));
      const agents = agentsOf(workspace).map((terminal) => {
        const { id, name, agent, cwd } = terminal;
        const role = memberOf({ workspace, terminal })?.role;
        const { status, phase = 'gone', branch } = agentStates.ofTerminal(id) ?? {};
        const latest = dispatches.findLast(({ to }) => to === id);
        return {
          ...{ id, name, agent, role: role?.name, kind: role?.kind, cwd, branch },
          status: phase === 'asleep' ? phase : phase === 'gone' ? 'exited' : status,
          you: id === caller.terminal.id || undefined,
          dispatch: latest && forModel(describe(workspace, latest)),
        };
      });
      return { workspace: workspace.name, agents };
    },

    async read_transcript({ agent, last }, { caller }) {
      const { name, session } = agentNamed(caller.workspace, agent);
      const stored = session && (await history.find(session.id));
      return { agent: name, messages: stored ? await excerptOf(history, stored, last) : [] };
    },

    async dispatch({ agent, task, after: ids = [] }, { caller, callId }) {
      const { workspace } = caller;
      await messageFiles.reload();
      const to = agentNamed(workspace, agent);
      const after = ids.length > 0 ? [...new Set(ids)] : undefined;
      const repeated = dispatchesIn(messageFiles.get(workspace.id)).find(
        (each) =>
          each.id === callId ||
          (isUnderway(each) &&
            each.to === to.id &&
            each.text === plainText(task) &&
            isDeepStrictEqual(each.after, after)),
      );
      if (repeated) return forModel(describe(workspace, repeated));
      if (memberOf({ workspace, terminal: to })?.role.kind !== 'worker')
        throw new Error(`"${to.name}" has no worker role.`);
      const { takesMessages, obstacle = '', lack } = agentStates.ofTerminal(to.id) ?? {};
      if (lack?.extras.includes('role'))
        throw new Error(`"${to.name}": ${describeLack(lack)} Nothing was sent. Tell the user.`);
      if (!takesMessages)
        throw new Error(`${obstacle} Nothing was sent. Ask the user to open "${to.name}" in the editor.`);
      const causes = after?.flatMap((id) => whyNeverAfter(id, messageFiles.get(workspace.id).messages) ?? []);
      if (causes?.length) throw new Error(`${causes.join(' ')} Nothing was sent.`);
      const newMessage = {
        id: callId,
        kind: 'dispatch',
        from: caller.terminal.name,
        to,
        text: task,
        after,
      } as const;
      const message = await messageQueue.post(workspace.id, newMessage);

      return forModel(describe(workspace, message));
    },

    async wait({ dispatch_ids: given = [], timeout_seconds: seconds }, { caller, callId, calledAt, signal }) {
      const { id: workspaceId } = caller.workspace;
      await messageFiles.reload();
      const problem = messageFiles.problemOf(workspaceId);
      if (problem !== undefined) throw new Error(problem);
      const all = (): ReturnType<typeof dispatchesIn> => dispatchesIn(messageFiles.get(workspaceId));
      const unknown = given.find((id) => !all().some((each) => each.id === id));
      if (unknown !== undefined) throw new Error(`This workspace has no dispatch "${unknown}".`);
      const usual = [
        ...currentDispatches(messageFiles.get(workspaceId)),
        ...all().filter((each) => isUnheard(each, messageFiles.get(workspaceId)) || each.heardBy === callId),
      ];
      const ids = given.length > 0 ? given : usual.map(({ id }) => id);
      const look = (): DispatchRow[] =>
        all().flatMap((each) => (ids.includes(each.id) ? describe(caller.workspace, each) : []));
      const { rows, timedOut, told } = await waitFor({
        look,
        hasCallerLeft() {
          const { phase, since = 0 } = agentStates.ofTerminal(caller.terminal.id) ?? {};
          return phase === 'resting' && cameBefore(calledAt, since, Date.now());
        },
        told: new Map(all().map(({ id, told = '' }) => [id, told])),
        // A call that is repeated after a reload has used up some of its time.
        timeoutMs: seconds * 1000 - Math.max(0, Date.now() - calledAt),
        signal,
      });
      signal.throwIfAborted();
      await messageFiles.update(workspaceId, recordWait(callId, rows, told));
      const wentAsMessage = (row: DispatchRow): boolean =>
        all().some(({ id, noteId }) => id === row.id && noteId);
      const dispatches = rows.map((row) =>
        forModel(
          wentAsMessage(row)
            ? { ...row, detail: sentences(row.detail, 'You have had this result as a message.') }
            : row,
        ),
      );
      const note =
        proposals.of(workspaceId) &&
        'Your proposal is still with the user. End your turn: a message will follow.';
      return { timed_out: timedOut, dispatches, note };
    },

    async report({ text }, { caller: { workspace, terminal } }) {
      await audit.record(workspace.id, { event: 'report', from: terminal.name, text });
      ui.notify('info', l10n.t('"{0}" reports: {1}', terminal.name, shortened(text, LONGEST_TOAST)));
      return { recorded: true };
    },

    async propose_team({ members }, { caller, callId }) {
      await proposals.propose(caller, callId, members);
      return {
        state: 'in_review',
        note: 'Nothing exists yet. End your turn: a message will tell you what the user decides.',
      };
    },

    async report_done(input, { caller, callId }) {
      const { workspace, terminal } = caller;
      const { dispatch_id: id, outcome, summary: text, files } = input;
      const own = (): Message[] =>
        dispatchesIn(messageFiles.get(workspace.id)).filter(({ to }) => to === terminal.id);
      const lastCommit = own().findLast((each) => each.id !== id && each.work)?.work?.commit;
      const folder = workFolderOf(caller, agentStates.ofTerminal(terminal.id));
      const reported =
        outcome === 'succeeded'
          ? await checks.read(folder, { baseBranch: terminal.baseBranch, lastCommit })
          : {};
      const call = { ...reported, workerId: terminal.id, callId, now: Date.now() };
      const isNew = await messageFiles.update(workspace.id, recordResult(input, call));
      const task = own().find((each) => each.id === id);
      if (isNew) {
        await audit.record(workspace.id, { event: 'result', from: terminal.name, id, outcome, text, files });
        if (task && reported.check?.state === 'not_run') await checks.record(workspace.id, task);
      }
      return { recorded: true, note: reported.check && task?.check && noteOn(task.check) };
    },
  };
}

function noteOn({ state, detail }: Check): string | undefined {
  return state === 'running'
    ? sentences('Your commit is being checked. End your turn: a failure will come as a message.', detail)
    : state === 'not_run'
      ? sentences('No check was run.', detail)
      : undefined;
}

function agentsOf({ terminals }: Workspace): AgentTerminal[] {
  return terminals.filter((terminal) => terminal.kind === 'agent');
}

function agentNamed(workspace: Workspace, reference: string): AgentTerminal {
  const all = agentsOf(workspace);
  const [agent, twin] = findByReference(all, reference);
  if (twin) throw new Error(`Several agents are named "${reference}". Give the id from list_agents.`);
  if (agent) return agent;
  throw new Error(
    `This workspace has no agent "${reference}". It has: ${all.map(({ name }) => name).join(', ')}.`,
  );
}
