import * as z from 'zod';
import type { AgentLabel } from './agents';
import type { OnHost } from './hosts';
import { MAX_ANSWER_LENGTH } from './inputLimits';
import type { AgentMenu } from './view';

export interface Question {
  readonly text: string;
  readonly options: readonly { readonly label: string; readonly description?: string }[];
  readonly multiple: boolean;
}

/** What a waiting agent wants from the user. */
export type Ask =
  /** `body` holds every argument of the call. In a change, its lines start with `+` or `-`. */
  | {
      readonly kind: 'action' | 'change';
      readonly title: string;
      readonly body: string;
      /** Why it asks, in its own words. */
      readonly reason?: string;
    }
  | { readonly kind: 'plan'; readonly body: string }
  | { readonly kind: 'questions'; readonly questions: readonly Question[] };

const Typed = z.string().trim().max(MAX_ANSWER_LENGTH);

export const Decision = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('allow') }),
  /** What it adds is the request's to say, never the page's. */
  z.strictObject({ kind: z.literal('always') }),
  z.strictObject({ kind: z.literal('deny'), reason: Typed }),
  /** One for each question. */
  z.strictObject({ kind: z.literal('answer'), answers: z.array(Typed.min(1)).min(1).max(20) }),
]);
export type Decision = z.infer<typeof Decision>;

/** One thing that "always" does, beside allowing the call. */
export interface Grant {
  /** A sentence, with `{0}` where the subjects go. */
  readonly words: string;
  /** Rules or folders, as the agent spells them. */
  readonly subjects: readonly string[];
}

export interface Prompt {
  readonly ask: Ask;
  /** The id to answer it by. Without one, it can be answered only in its terminal. */
  readonly request?: string;
  /** Without these, "always" is no answer to it. */
  readonly always?: readonly Grant[];
  /** A denial can tell the agent why. */
  readonly takesReason?: boolean;
}

export interface Need extends OnHost {
  /** Its session's, or its terminal's while it is at a dialog before its session. */
  readonly id: string;
  readonly menu: AgentMenu;
  readonly agent?: AgentLabel;
  readonly name: string;
  readonly project?: string;
  readonly branch?: string;
  readonly since: number;
  readonly uncertain: boolean;
  /** What it waits for, in a few words. */
  readonly detail?: string;
  /** A sentence on where it runs, if a click cannot bring it up. */
  readonly where?: string;
  readonly prompts: readonly Prompt[];
  /** They can be answered here once the user lets us join its daemon. */
  readonly canJoin?: boolean;
  /** A usage limit has stopped it, and it asks nothing. */
  readonly limit?: {
    /** The same for all that this limit has stopped. */
    readonly key: string;
    readonly resetsAt?: number;
    /** If its agent has several. */
    readonly account?: string;
    readonly goesOnItself?: boolean;
    /** What keeps it from continuing. */
    readonly problem?: string;
  };
}

/** What a row shows beyond its status. */
export interface Marks {
  /** The user has not seen its last reply. */
  readonly unread?: true;
  /** In percent, once it is nearly full. */
  readonly contextFull?: number;
  /** Its turn was cut off, and Continue can reach it. */
  readonly canContinue?: true;
  /** Its Continue at Reset, which can still be cancelled. */
  readonly atReset?: { readonly stuck: boolean; readonly text: string };
  /** A reply of the user's that has not arrived. */
  readonly reply?: { readonly stuck: boolean; readonly text: string };
  /** Why the tasks that are queued for it wait. */
  readonly held?: string;
  /** Each says which live agents are editing which of its files. */
  readonly collisions?: readonly string[];
}

export interface AttentionState {
  /** Those that ask, then those at a limit. Of each, the longest waiting first. */
  readonly needs: readonly Need[];
  /** By session id. */
  readonly marks: Readonly<Record<string, Marks>>;
}
