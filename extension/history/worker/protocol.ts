import type { MessagePort } from 'node:worker_threads';
import type { Home, ReadOptions } from '../../agents';
import type { StoredSession, UsageQuery } from '../port';

// Each job has a port of its own, and closing that cancels it. Long lists travel in parts, either way, since
// a message is taken apart or put together in one go.

export const ITEMS_PER_PART = 500;

export interface WorkerData {
  readonly dataFolder: string;
  readonly translations: Readonly<Record<string, string>> | undefined;
}

export type Job =
  | { readonly do: 'list'; readonly only: Home | undefined }
  | { readonly do: 'countUsage'; readonly query: UsageQuery }
  | { readonly do: 'scan'; readonly whole: string }
  | { readonly do: 'read'; readonly session: StoredSession; readonly reading: ReadOptions };

export interface Order {
  readonly job: Job;
  readonly homes: readonly Home[];
  readonly port: MessagePort;
}

/** To the worker: a part of the job's input, or a call for the next part of its result. */
export type Call = readonly unknown[] | 'next';

export type Answer = { readonly part: unknown } | { readonly done: true } | { readonly failure: string };
