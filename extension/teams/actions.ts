import * as l10n from '@vscode/l10n';
import { Id, type Workspace } from '../../shared/model';
import { MAX_MEMBERS } from '../../shared/teamTools';
import { teamAgents } from '../agents';
import type { InstalledAgents } from '../launch/installed';
import type { NewTerminals } from '../launch/newTerminals';
import type { Opener } from '../launch/opener';
import type { RoleDescriptions } from '../launch/roles/descriptions';
import type { AuditLog } from '../messages/auditLog';
import { dispatchesIn, isOpen, type MessageFiles } from '../messages/messageFile';
import type { MessageQueue } from '../messages/queue';
import { canWake } from '../sessions/state/agentState';
import type { AgentStates } from '../sessions/state/agentStates';
import { action, type Actions } from '../system/action';
import { shortened } from '../system/text';
import type { Ui } from '../system/ui';
import { inWorkspace, LongText } from '../workspaces/arguments';
import { unusedName } from '../workspaces/lookup';
import {
  hasTeam,
  type Member,
  newRoleId,
  orchestratorOf,
  putRole,
  removeRole,
  rolesOf,
} from '../workspaces/roles';
import type { WorkspaceStore } from '../workspaces/store';
import type { Targets } from '../workspaces/targets';
import type { Proposals } from './proposals';

interface Parts {
  readonly store: WorkspaceStore;
  readonly descriptions: RoleDescriptions;
  readonly proposals: Proposals;
  readonly messageFiles: MessageFiles;
  readonly messageQueue: MessageQueue;
  readonly agentStates: AgentStates;
  readonly targets: Targets;
  readonly opener: Opener;
  readonly audit: AuditLog;
  readonly newTerminals: NewTerminals;
  readonly installed: InstalledAgents;
  readonly ui: Ui;
}

function requestFor(goal: string): string {
  const work = goal === '' ? 'the work in this conversation' : `this work:\n\n${goal}`;
  return `The user has asked you for a team. Look at the project, then call propose_team with as few workers as will do (${MAX_MEMBERS} at most) for ${work}`;
}

function tellOfRequest(lead: string, { name }: Workspace, obstacle: string | undefined, ui: Ui): void {
  if (obstacle !== undefined)
    ui.notify('warning', l10n.t('{0} The request waits until it is open in a window.', obstacle));
  else
    ui.notify(
      'info',
      l10n.t(
        '"{0}" in "{1}" gets the request as soon as it is free. Its proposal will open for review.',
        lead,
        name,
      ),
    );
}

export function teamActions(parts: Parts): Actions {
  const {
    store,
    descriptions,
    proposals,
    messageFiles,
    messageQueue,
    agentStates,
    audit,
    newTerminals,
    targets,
    opener,
    ui,
  } = parts;

  async function startOrchestrator(workspace: Workspace): Promise<Member | undefined> {
    const items = (await parts.installed.among(teamAgents())).map(({ id, label }) => ({ id, label }));
    const chosen = await ui.pick(items, {
      title: l10n.t('The team of "{0}" needs an orchestrator. Which agent should it be?', workspace.name),
    });
    if (!chosen) return undefined;
    const roles = rolesOf(workspace);
    const role =
      roles.find(({ kind }) => kind === 'orchestrator') ??
      ({
        id: newRoleId('orchestrator'),
        name: unusedName('orchestrator', roles),
        kind: 'orchestrator',
      } as const);
    await descriptions.create(role.id, '');
    await store.update(workspace.id, putRole(role));
    const argument = {
      workspace: workspace.id,
      role: role.id,
      name: unusedName('lead', workspace.terminals),
      worktree: '',
      args: [],
    };
    await newTerminals.open(chosen.id, argument);
    const started = orchestratorOf(store.get(workspace.id) ?? workspace);
    if (!started && !roles.includes(role)) {
      await store.update(workspace.id, removeRole(role.id));
      await descriptions.trash(role.id);
    }
    return started;
  }

  async function pickDispatch(workspace: Workspace): Promise<string | undefined> {
    const open = dispatchesIn(messageFiles.get(workspace.id)).filter(isOpen);
    if (open.length === 0) throw new Error(l10n.t('"{0}" has no open dispatch.', workspace.name));
    const items = open.map(({ id, toName, text }) => ({
      id,
      label: toName,
      description: shortened(text, 100),
    }));
    return (await ui.pick(items, { title: l10n.t('Which dispatch?') }))?.id;
  }

  return {
    createTeam: action({
      title: 'Create Team…',
      inPalette: 'hasWorkspace',
      menus: [
        { on: 'workspace', when: '!readOnly', group: '2_team@1' },
        { on: 'team', when: '!readOnly', group: '2_team@1' },
      ],
      argument: inWorkspace.extend({ goal: LongText.optional() }),
      run: (argument) =>
        targets.inWorkspaceOrNew(argument.workspace, async (workspace) => {
          if (proposals.of(workspace.id)) return ui.open({ page: 'review', workspace: workspace.id });
          const goal =
            argument.goal ??
            (await ui.input({
              title: l10n.t('What should the team of "{0}" do?', workspace.name),
              placeholder: l10n.t("Leave empty for the work in the orchestrator's conversation"),
            }));
          if (goal === undefined) return;
          const to = (orchestratorOf(workspace) ?? (await startOrchestrator(workspace)))?.terminal;
          if (!to) return;
          await messageQueue.post(workspace.id, { kind: 'note', to, text: requestFor(goal.trim()) });
          const state = agentStates.ofTerminal(to.id);
          // The message itself wakes one that is asleep. One that has just been closed may still be running.
          if (state && (state.canOpen ? !canWake(state) : !state.isOpen && !state.takesMessages))
            await opener.open(workspace, [to.id], { way: 'relaunch', mayRunElsewhere: true });
          tellOfRequest(to.name, workspace, agentStates.ofTerminal(to.id)?.obstacle, ui);
        }),
    }),

    reviewTeam: action({
      title: 'Review Proposed Team',
      inPalette: 'hasProposal',
      argument: inWorkspace,
      async run(argument) {
        const workspace = await targets.workspace(argument.workspace);
        if (!workspace) return;
        if (!proposals.of(workspace.id)) throw new Error(l10n.t('No team is waiting for review.'));
        await ui.open({ page: 'review', workspace: workspace.id });
      },
    }),

    cancelDispatch: action({
      title: 'Cancel Dispatch…',
      inPalette: false,
      argument: inWorkspace.extend({ dispatch: Id.optional() }),
      async run(argument) {
        const workspace = await targets.workspace(argument.workspace);
        const id = workspace && (argument.dispatch ?? (await pickDispatch(workspace)));
        if (!workspace || id === undefined) return;
        if (!messageFiles.get(workspace.id).messages.some((each) => each.id === id)) {
          throw new Error(l10n.t('"{0}" has no dispatch {1}.', workspace.name, id));
        }
        await messageQueue.cancel(workspace.id, id, l10n.t('The user cancelled it.'));
      },
    }),

    showAuditLog: action({
      title: 'Show Audit Log',
      inPalette: 'hasTeam',
      menus: [{ on: 'team', group: '4_info' }],
      argument: inWorkspace,
      async run(argument) {
        const hasSeveral = parts.store.workspaces.filter(hasTeam).length > 1;
        const workspace = await (hasSeveral
          ? targets.workspaceAskedFor(argument)
          : targets.workspace(argument.workspace));
        if (!workspace) return;
        await audit.append(workspace.id);
        await ui.open({ auditLog: audit.fileOf(workspace.id) });
      },
    }),
  };
}
