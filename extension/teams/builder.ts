import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import * as l10n from '@vscode/l10n';
import type { AgentTerminal, Workspace } from '../../shared/model';
import type { DraftMember, MemberPreview } from '../../shared/teamReview';
import { teamAgents } from '../agents';
import { modelFlags } from '../agents/models';
import type { AgentSettings } from '../agents/settings';
import type { InstalledAgents } from '../launch/installed';
import { CONTRACTS } from '../launch/roles/briefing';
import type { RoleDescriptions } from '../launch/roles/descriptions';
import { messageOf } from '../system/errors';
import { isFile } from '../system/files';
import { withLock } from '../system/lock';
import { shortened } from '../system/text';
import { addTerminal, hasTerminal } from '../workspaces/edits';
import { unusedName } from '../workspaces/lookup';
import { newRoleId, orchestratorOf, putRole, rolesOf } from '../workspaces/roles';
import type { WorkspaceStore } from '../workspaces/store';
import type { Checker } from '../worktrees/checker';
import { findRepository, takenWorktreeNames } from '../worktrees/create';
import { gitLine } from '../worktrees/git';
import type { WorktreePreparer } from '../worktrees/preparer';
import { previewTeam, type RepositoryFacts } from './previewTeam';
import type { MemberProgress, Proposal, Proposals } from './proposals';

interface Parts {
  readonly dataFolder: string;
  readonly store: WorkspaceStore;
  readonly proposals: Proposals;
  readonly descriptions: RoleDescriptions;
  readonly worktrees: WorktreePreparer;
  readonly checker: Pick<Checker, 'recipeFor' | 'askForTrust'>;
  readonly installed: Pick<InstalledAgents, 'has' | 'refresh'>;
  readonly settings: Pick<AgentSettings, 'defaultHomeOf'>;
}

interface Job {
  readonly workspaceId: string;
  readonly proposal: Proposal;
  readonly facts: RepositoryFacts;
  readonly setUpCommand: string | undefined;
}

/** Makes the members of a reviewed proposal. Each step is on record, so a failure or a crash can be retried. */
export class TeamBuilder {
  constructor(private readonly parts: Parts) {}

  async inspectRepository(workspaceId: string, folder: string): Promise<RepositoryFacts> {
    const { store, worktrees, installed } = this.parts;
    worktrees.refuseRestricted();
    const repository = await findRepository(folder);
    if (repository === undefined) throw new Error(l10n.t('{0} is not in a Git repository.', folder));
    await installed.refresh();
    return {
      repository,
      baseBranch: (await gitLine(folder, 'branch', '--show-current')) || undefined,
      taken: await takenWorktreeNames(folder, repository),
      terminals: store.get(workspaceId)?.terminals ?? [],
      installed: teamAgents().flatMap(({ id }) => (installed.has(id) ? id : [])),
    };
  }

  /** `shown` is what the user agreed to. `launch` opens the terminals that are ready. */
  build(
    workspaceId: string,
    shown: readonly MemberPreview[],
    launch: (terminalIds: string[]) => Promise<void>,
  ): Promise<void> {
    const { dataFolder, proposals, worktrees, checker } = this.parts;
    return withLock(join(dataFolder, 'locks', `${workspaceId}.team`), async () => {
      await proposals.files.reload();
      const proposal = proposals.of(workspaceId);
      if (!proposal) return;
      const facts = await this.inspectRepository(workspaceId, proposal.folder);
      const previews = previewTeam(proposal, facts);
      refuseUnseen(previews, shown);
      const job = {
        workspaceId,
        proposal,
        facts,
        setUpCommand: await worktrees.trustedCommand(facts.repository),
      };
      // The user is here now, and may not be when the first report comes.
      const recipe = checker.recipeFor(facts.repository);
      if (recipe) await checker.askForTrust(recipe);

      const made: { member: DraftMember; making: MemberProgress }[] = [];
      for (const member of proposal.draft.members) {
        const preview = previews.find(({ key }) => key === member.key);
        if (preview) made.push({ member, making: await this.#make(job, member, preview) });
      }
      await launch(made.flatMap(({ making }) => (making.stage === 'saved' ? making.terminalId : [])));
      await proposals.tellOrchestrator(workspaceId, outcomeOf(made));
      if (made.every(({ making }) => making.stage === 'saved'))
        await proposals.change(workspaceId, proposal.id, () => undefined);
    });
  }

  async #make(job: Job, member: DraftMember, { branch, folder }: MemberPreview): Promise<MemberProgress> {
    const { proposals, worktrees } = this.parts;
    const { workspaceId, proposal, setUpCommand } = job;
    let making: MemberProgress = {
      roleId: newRoleId(member.name),
      terminalId: randomUUID(),
      stage: 'planned',
      ...proposal.making[member.key],
      branch,
    };
    const note = (change: Partial<MemberProgress>): Promise<void> => {
      making = { ...making, ...change };
      return proposals.change(workspaceId, proposal.id, (now) => ({
        ...now,
        making: { ...now.making, [member.key]: making },
      }));
    };
    if (making.stage === 'saved') return making;
    try {
      await note({ failure: undefined });
      await worktrees.checkOut(proposal.folder, branch);
      if (making.stage !== 'ready') {
        await note({ stage: 'worktree' });
        await worktrees.setUpWorktree(proposal.folder, folder, setUpCommand);
        await note({ stage: 'ready' });
      }
      await this.#save(job, member, making, folder);
      await note({ stage: 'saved' });
    } catch (error) {
      // A failing hook makes Git fail after it has made the worktree.
      const isHalfMade = making.stage === 'planned' && (await isFile(join(folder, '.git')));
      await note({ failure: messageOf(error), ...(isHalfMade && { stage: 'worktree' }) });
    }
    return making;
  }

  async #save(
    { workspaceId, proposal, facts }: Job,
    member: DraftMember,
    { roleId, terminalId }: MemberProgress,
    cwd: string,
  ): Promise<void> {
    const { store, descriptions } = this.parts;
    const name = member.name.trim();
    await descriptions.create(roleId, `${member.description.trim()}\n\n${CONTRACTS.worker}`);
    await store.update(workspaceId, (workspace) => {
      if (hasTerminal(workspace, terminalId)) return workspace;
      const terminal: AgentTerminal = {
        ...{
          kind: 'agent',
          id: terminalId,
          name,
          cwd,
          agent: member.agent,
          roleId,
          baseBranch: facts.baseBranch,
        },
        home: this.#homeFor(member, workspace),
        // With an unused session, it starts afresh where one with none would ask.
        session: { id: randomUUID(), recorded: false },
        flags: modelFlags(member.agent, member.model),
        fullAccess: proposal.draft.skipPermissions,
      };
      const role = { id: roleId, name: unusedName(name, rolesOf(workspace)), kind: 'worker' } as const;
      return addTerminal(terminal)(putRole(role)(workspace));
    });
  }

  /** A member works on the orchestrator's account, where they are the same agent. */
  #homeFor({ agent }: DraftMember, workspace: Workspace): string | undefined {
    const lead = orchestratorOf(workspace)?.terminal;
    return lead?.agent === agent ? lead.home : this.parts.settings.defaultHomeOf(agent);
  }
}

function refuseUnseen(previews: readonly MemberPreview[], shown: readonly MemberPreview[]): void {
  if (previews.length === 0) throw new Error(l10n.t('Add a member first.'));
  const problem = previews.find((preview) => preview.problem !== undefined)?.problem;
  if (problem !== undefined) throw new Error(problem);
  if (previews.some(({ folder }, index) => folder !== shown[index]?.folder)) {
    throw new Error(
      l10n.t('A branch or folder has been taken meanwhile. Look at the new names, then try again.'),
    );
  }
}

function outcomeOf(made: readonly { member: DraftMember; making: MemberProgress }[]): string {
  const lines = made.map(
    ({ member: { name, agent, description }, making: { stage, branch, failure = '' } }) =>
      stage === 'saved'
        ? `- ${name.trim()} (${agent}, branch ${branch}): ${shortened(description.replace(/\s+/g, ' ').trim(), 400)}`
        : `- ${name.trim()} does not exist yet, and the user may retry: ${failure}`,
  );
  return ['The user has reviewed your proposal, and may have changed it. This is the team:', ...lines].join(
    '\n',
  );
}
