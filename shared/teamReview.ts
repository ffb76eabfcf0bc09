import * as z from 'zod';
import { AgentId, Id, MAX_NAME_LENGTH } from './model';
import { MAX_DESCRIPTION_LENGTH, MAX_MEMBERS } from './teamTools';

/** As typed so far, so a field may be blank or wrong. */
const DraftMember = z.object({
  key: Id,
  name: z.string().max(MAX_NAME_LENGTH),
  description: z.string().max(MAX_DESCRIPTION_LENGTH),
  agent: AgentId,
  model: z.string().max(MAX_NAME_LENGTH),
});
export type DraftMember = z.infer<typeof DraftMember>;

export const Draft = z.object({
  members: z.array(DraftMember).max(MAX_MEMBERS),
  skipPermissions: z.boolean(),
});
export type Draft = z.infer<typeof Draft>;

/** Each names the proposal that the page shows, so that none can act on a later one. */
export const ReviewIntent = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('ready') }),
  z.strictObject({ type: z.enum(['edit', 'create']), proposal: Id, draft: Draft }),
  z.strictObject({ type: z.literal('discard'), proposal: Id }),
]);
export type ReviewIntent = z.infer<typeof ReviewIntent>;

/** How far the making of a member has come. */
export const Stage = z.enum(['planned', 'worktree', 'ready', 'saved']);
export type Stage = z.infer<typeof Stage>;

export interface MemberPreview {
  readonly key: string;
  readonly branch: string;
  readonly folder: string;
  /** What must be fixed before the team can be made. */
  readonly problem?: string;
  readonly stage?: Stage;
  readonly failure?: string;
}

export interface ReviewState {
  readonly review: {
    readonly proposal: string;
    readonly workspace: string;
    readonly draft: Draft;
    readonly members: readonly MemberPreview[];
    readonly agents: readonly {
      readonly id: AgentId;
      readonly label: string;
      readonly models: readonly string[];
    }[];
    readonly baseBranch?: string;
    readonly setUpCommand?: string;
    readonly problem?: string;
    readonly creating: boolean;
  };
}
