import * as z from 'zod';
import type { SpokenMessage } from './sessions';

/** From a transcript's page to the host. The tab decides which session is meant. */
export const TranscriptIntent = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('ready') }),
  /** Each names the edge that the page saw, so that asking twice turns one page. */
  z.strictObject({ type: z.literal('earlier'), edge: z.number() }),
  z.strictObject({ type: z.literal('later'), edge: z.number() }),
  z.strictObject({ type: z.literal('latest') }),
  /** Whether the reader is at the very end, where old entries may make way for new ones. */
  z.strictObject({ type: z.literal('follow'), following: z.boolean() }),
  z.strictObject({ type: z.literal('retry') }),
  z.strictObject({ type: z.literal('showWhole'), position: z.number() }),
  z.strictObject({
    type: z.literal('command'),
    command: z.enum(['goToSession', 'exportTranscript', 'openSessionFile']),
  }),
]);
export type TranscriptIntent = z.infer<typeof TranscriptIntent>;

export interface TranscriptHeader {
  readonly title: string;
  readonly agentLabel: string;
  readonly cwd?: string;
  readonly branch?: string;
  readonly model?: string;
  readonly live: boolean;
  readonly resumable: boolean;
}

/** The beginning of an entry's text. */
export interface Excerpt {
  readonly position: number;
  readonly text: string;
  /** How many characters were left off. */
  readonly omitted: number;
}

export interface MessageItem extends Excerpt {
  readonly kind: 'message';
  readonly role: SpokenMessage['role'];
  readonly at?: number;
}

/** Either half can lie outside the window, and a running tool has no result yet. */
export interface ToolItem {
  readonly kind: 'tool';
  readonly position: number;
  readonly call?: Excerpt & { readonly summary: string };
  readonly result?: Excerpt & { readonly failed: boolean };
}

export type TranscriptItem = (MessageItem | ToolItem) & {
  /** Its turn was taken back. */
  readonly rewound?: boolean;
};

/** The stretch of a conversation that is held in memory. */
export interface TranscriptWindow {
  readonly items: readonly TranscriptItem[];
  /** The edges to ask from, where the conversation goes on beyond the window. */
  readonly earlier?: number;
  readonly later?: number;
  /** The page scrolls there once for each `serial`. Without a position it is the end. */
  readonly jump: { readonly serial: number; readonly position?: number };
}

export interface TranscriptPageState {
  readonly header: TranscriptHeader;
  /** Null until the first read. */
  readonly window: TranscriptWindow | null;
  readonly problem: string | null;
}
