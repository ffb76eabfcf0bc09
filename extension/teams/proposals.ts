import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import * as z from 'zod';
import { Id } from '../../shared/model';
import { Draft, Stage } from '../../shared/teamReview';
import type { ToolInput } from '../../shared/teamTools';
import { defaultAgent } from '../agents';
import type { AuditLog } from '../messages/auditLog';
import type { MessageQueue } from '../messages/queue';
import { Documents } from '../system/documents';
import type { ReportError } from '../system/errors';
import { type Disposable, disposeTogether, Emitter } from '../system/events';
import { type Member, orchestratorOf } from '../workspaces/roles';
import type { WorkspaceStore } from '../workspaces/store';

/** Fixed before anything is made, so that a retry goes on where the last try stopped. */
const MemberProgress = z.looseObject({
  branch: z.string(),
  roleId: Id,
  terminalId: Id,
  stage: Stage,
  failure: z.string().optional(),
});
export type MemberProgress = z.infer<typeof MemberProgress>;

const Proposal = z.looseObject({
  id: Id,
  /** The orchestrator's. The worktrees start from its HEAD. */
  folder: z.string(),
  draft: Draft,
  touched: z.boolean(),
  /** By member key. */
  making: z.record(z.string(), MemberProgress),
});
export type Proposal = z.infer<typeof Proposal>;

const ProposalFile = z.looseObject({ version: z.int().positive(), proposal: Proposal.optional() });
type ProposalFile = z.infer<typeof ProposalFile>;

interface Parts {
  readonly dataFolder: string;
  readonly store: WorkspaceStore;
  readonly messageQueue: MessageQueue;
  readonly audit: AuditLog;
  readonly reportError: ReportError;
}

/** The team that each workspace has under review. It is on disk, so it outlives its tab and a crash. */
export class Proposals implements Disposable {
  readonly #subscriptions: Disposable;
  readonly files: Documents<ProposalFile>;
  readonly #proposed = new Emitter<string>();
  /** With the workspace's id, in the window of the orchestrator. */
  readonly onDidPropose = this.#proposed.event;

  constructor(private readonly parts: Parts) {
    const { dataFolder, store, reportError } = parts;
    const kind = {
      schema: ProposalFile,
      empty: { version: 1 },
      fileOf: (id: string) => join(dataFolder, 'orch', id, 'proposal.json'),
      lockOf: (id: string) => join(dataFolder, 'locks', `${id}.proposal`),
    };
    this.files = new Documents(kind, reportError);
    const follow = (): void =>
      this.files.follow(store.workspaces.flatMap(({ id, roles }) => (roles ? id : [])));
    follow();
    this.#subscriptions = disposeTogether(store.onDidChange(follow), this.files);
  }

  dispose(): void {
    this.#subscriptions.dispose();
  }

  of(workspaceId: string): Proposal | undefined {
    return this.files.get(workspaceId).proposal;
  }

  async propose(
    { workspace, terminal }: Member,
    id: string,
    proposed: ToolInput<'propose_team'>['members'],
  ): Promise<void> {
    const members = proposed.map(({ agent = defaultAgent.id, model = '', ...rest }) => ({
      key: randomUUID(),
      ...rest,
      agent,
      model,
    }));
    const proposal = {
      id,
      folder: terminal.cwd,
      draft: { members, skipPermissions: false },
      touched: false,
      making: {},
    };
    const isNew = await this.files.update(workspace.id, (file) => {
      if (file.proposal?.id === id) return file;
      if (file.proposal?.touched)
        throw new Error('The user is editing your earlier proposal. End your turn: a message will follow.');
      return { ...file, proposal };
    });
    const text = members.map(({ name }) => name).join(', ');
    if (isNew) await this.parts.audit.record(workspace.id, { event: 'proposal', from: terminal.name, text });
    this.#proposed.fire(workspace.id);
  }

  /** Does nothing once the proposal has been replaced or settled. */
  async change(
    workspaceId: string,
    id: string,
    edit: (proposal: Proposal) => Proposal | undefined,
  ): Promise<void> {
    await this.files.update(workspaceId, (file) =>
      file.proposal?.id === id ? { ...file, proposal: edit(file.proposal) } : file,
    );
  }

  async discard(workspaceId: string, id: string): Promise<void> {
    if (this.of(workspaceId)?.id !== id) return;
    await this.tellOrchestrator(
      workspaceId,
      'The user has discarded what was left of your proposal. Ask before you propose again.',
    );
    await this.change(workspaceId, id, () => undefined);
  }

  async tellOrchestrator(workspaceId: string, text: string): Promise<void> {
    const { store, messageQueue } = this.parts;
    const workspace = store.get(workspaceId);
    const to = workspace && orchestratorOf(workspace)?.terminal;
    if (!to) return;
    await messageQueue.post(workspaceId, { kind: 'note', to, text });
  }
}
