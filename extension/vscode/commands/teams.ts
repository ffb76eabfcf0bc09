import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Workspace } from '../../../shared/model';
import { MAX_MEMBERS } from '../../../shared/teamTools';
import { agents } from '../../agents';
import type { RoleDescriptions } from '../../launch/roles/descriptions';
import { dispatchesIn, isOpen, type MessageFiles } from '../../messages/messageFile';
import type { MessageQueue } from '../../messages/queue';
import type { AgentStates } from '../../sessions/state/agentStates';
import { shortened } from '../../system/text';
import type { Proposals } from '../../teams/proposals';
import { unusedName } from '../../workspaces/lookup';
import {
  hasTeam,
  type Member,
  newRoleId,
  orchestratorOf,
  putRole,
  removeRole,
  rolesOf,
} from '../../workspaces/roles';
import type { WorkspaceStore } from '../../workspaces/store';
import type { AuditChannel } from '../auditChannel';
import { notify } from '../notify';
import type { ReviewEditors } from '../reviewEditors';
import { withoutIcons } from '../text';
import type { Opener } from './opener';
import type { Handlers } from './register';
import type { Targets } from './targets';

interface Parts {
  readonly store: WorkspaceStore;
  readonly descriptions: RoleDescriptions;
  readonly proposals: Proposals;
  readonly messageFiles: MessageFiles;
  readonly messageQueue: MessageQueue;
  readonly agentStates: AgentStates;
  readonly reviewEditors: ReviewEditors;
  readonly auditChannel: AuditChannel;
  readonly targets: Targets;
  readonly opener: Opener;
}

type Names = 'createTeam' | 'reviewTeam' | 'cancelDispatch' | 'showAuditLog';

function requestFor(goal: string): string {
  const work = goal === '' ? 'the work in this conversation' : `this work:\n\n${goal}`;
  return `The user has asked you for a team. Look at the project, then call propose_team with as few workers as will do (${MAX_MEMBERS} at most) for ${work}`;
}

export function teamCommands(parts: Parts): Handlers<Names> {
  const { store, descriptions, proposals, messageFiles, messageQueue, agentStates, targets, opener } = parts;

  async function startOrchestrator(workspace: Workspace): Promise<Member | undefined> {
    const items = [
      { label: agents.claude.label, command: 'aiWorkspace.newClaudeTerminal' },
      { label: agents.codex.label, command: 'aiWorkspace.newCodexTerminal' },
    ];
    const chosen = await vscode.window.showQuickPick(items, {
      title: l10n.t('A team needs an orchestrator. Which agent should it be?'),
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
    await vscode.commands.executeCommand(chosen.command, argument);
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
      label: withoutIcons(toName),
      description: withoutIcons(shortened(text, 100)),
    }));
    return (await vscode.window.showQuickPick(items, { title: l10n.t('Which dispatch?') }))?.id;
  }

  return {
    createTeam: (argument) =>
      targets.inWorkspaceOrNew(argument.workspace, async (workspace) => {
        if (proposals.of(workspace.id)) {
          parts.reviewEditors.show(workspace.id);
          return;
        }
        const goal =
          argument.goal ??
          (await vscode.window.showInputBox({
            title: l10n.t('What should the team do?'),
            placeHolder: l10n.t("Leave empty for the work in the orchestrator's conversation"),
            ignoreFocusOut: true,
          }));
        if (goal === undefined) return;
        const to = (orchestratorOf(workspace) ?? (await startOrchestrator(workspace)))?.terminal;
        if (!to) return;
        await messageQueue.post(workspace.id, { kind: 'note', to, text: requestFor(goal.trim()) });
        if (agentStates.ofTerminal(to.id)?.canOpen)
          await opener.open(workspace, [to.id], (restorer) => restorer.relaunch([to.id]));
        notify(
          'info',
          l10n.t('"{0}" gets the request as soon as it is free. Its proposal will open for review.', to.name),
        );
      }),

    async reviewTeam(argument) {
      const workspace = await targets.workspace(argument.workspace);
      if (workspace) parts.reviewEditors.show(workspace.id);
    },

    async cancelDispatch(argument) {
      const workspace = await targets.workspace(argument.workspace);
      const id = workspace && (argument.dispatch ?? (await pickDispatch(workspace)));
      if (!workspace || id === undefined) return;
      if (!messageFiles.get(workspace.id).messages.some((each) => each.id === id)) {
        throw new Error(l10n.t('"{0}" has no dispatch {1}.', workspace.name, id));
      }
      await messageQueue.cancel(workspace.id, id, l10n.t('The user cancelled it.'));
    },

    async showAuditLog(argument) {
      const hasSeveral = parts.store.workspaces.filter(hasTeam).length > 1;
      const workspace = await (hasSeveral
        ? targets.workspaceAskedFor(argument)
        : targets.workspace(argument.workspace));
      if (workspace) await parts.auditChannel.showWithFile(workspace.id);
    },
  };
}
