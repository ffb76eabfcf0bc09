import type { Draft, ReviewIntent, ReviewState } from '../../shared/teamReview';
import { teamAgents } from '../agents';
import type { AgentSettings } from '../agents/settings';
import type { Opener } from '../launch/opener';
import { messageOf } from '../system/errors';
import { Emitter } from '../system/events';
import { coalesce } from '../system/scheduling';
import type { WorkspaceStore } from '../workspaces/store';
import type { TeamBuilder } from './builder';
import { previewTeam, type RepositoryFacts } from './previewTeam';
import type { Proposals } from './proposals';

export interface ReviewParts {
  readonly store: WorkspaceStore;
  readonly proposals: Proposals;
  readonly builder: TeamBuilder;
  readonly settings: AgentSettings;
  readonly opener: Opener;
}

/** One workspace's proposal, while its editor is open. */
export class Review {
  readonly #changed = new Emitter();
  readonly onDidChange = this.#changed.event;
  #facts: RepositoryFacts | undefined;
  #problem: string | undefined;
  #creating = false;
  /** Typed, and perhaps not saved yet. */
  #latest: { readonly proposal: string; readonly draft: Draft } | undefined;

  constructor(
    private readonly workspaceId: string,
    private readonly parts: ReviewParts,
  ) {}

  /** Undefined once there is nothing left to review. */
  get state(): ReviewState['review'] | undefined {
    const { store, proposals, settings } = this.parts;
    const [workspace, proposal, facts] = [
      store.get(this.workspaceId),
      proposals.of(this.workspaceId),
      this.#facts,
    ];
    if (!workspace || !proposal) return undefined;
    const draft = this.#latest?.proposal === proposal.id ? this.#latest.draft : proposal.draft;
    const isOffered = ({ id }: { readonly id: string }): boolean =>
      facts?.installed.includes(id) === true || draft.members.some(({ agent }) => agent === id);
    return {
      proposal: proposal.id,
      workspace: workspace.name,
      draft,
      members: facts ? previewTeam({ ...proposal, draft }, { ...facts, terminals: workspace.terminals }) : [],
      agents: teamAgents()
        .filter(isOffered)
        .map(({ id, label, modelAliases }) => ({
          id,
          label,
          models: modelAliases,
        })),
      baseBranch: facts?.baseBranch,
      setUpCommand: facts && settings.setUpCommandFor(facts.repository),
      problem: this.#problem,
      creating: this.#creating,
    };
  }

  /** Never rejects: a failure is shown on the page. */
  async handle(intent: ReviewIntent): Promise<void> {
    if (this.#creating) return;
    try {
      if (intent.type === 'ready') await this.#inspectRepository();
      else if (intent.type === 'discard')
        await this.parts.proposals.discard(this.workspaceId, intent.proposal);
      else if (intent.proposal === this.state?.proposal) {
        this.#latest = intent;
        this.#changed.fire();
        await (intent.type === 'create' ? this.#create() : this.#save());
      }
    } catch (error) {
      this.#problem = messageOf(error);
    }
    this.#changed.fire();
  }

  async #inspectRepository(): Promise<void> {
    const folder = this.parts.proposals.of(this.workspaceId)?.folder;
    if (folder === undefined) return;
    if (!this.#facts) this.#problem = undefined;
    this.#facts = await this.parts.builder.inspectRepository(this.workspaceId, folder);
  }

  readonly #save = coalesce(async () => {
    const latest = this.#latest;
    if (!latest) return;
    await this.parts.proposals.change(this.workspaceId, latest.proposal, (now) => ({
      ...now,
      draft: latest.draft,
      touched: true,
    }));
    if (this.#latest === latest) this.#latest = undefined;
  });

  async #create(): Promise<void> {
    const { builder, store, opener } = this.parts;
    const shown = this.state?.members ?? [];
    [this.#creating, this.#problem] = [true, undefined];
    this.#changed.fire();
    try {
      await this.#save();
      await builder.build(this.workspaceId, shown, async (ids) => {
        const workspace = store.get(this.workspaceId);
        if (workspace) await opener.open(workspace, ids, { isNew: true });
      });
    } finally {
      this.#creating = false;
      await this.#inspectRepository();
    }
  }
}
