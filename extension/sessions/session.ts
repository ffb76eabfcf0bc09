import type { Activity, Home, Summary } from '../agents';

/** What runs a live session. `app` is another program's own interface, such as Bob's. */
export type Host = 'terminal' | 'panel' | 'script' | 'background' | 'daemon' | 'subagent' | 'app' | 'unknown';

/** A live session anywhere on the machine, with what its transcript says. */
export interface FoundSession extends Summary {
  readonly id: string;
  readonly home: Home;
  readonly host: Host;
  /** Of its process, nearest first. Empty where they prove nothing. */
  readonly ancestors: readonly number[];
  /** Undefined for a process that reports no status. */
  readonly activity?: Activity;
  readonly updatedAt: number;
  /** Nothing proves that it runs, but its file changed a moment ago. */
  readonly inferred: boolean;
  /** Its agent has added to the name that it was given, since another session had that one. */
  readonly nameWasTaken?: boolean;
  /** Undefined until its first message. */
  readonly file?: string;
}
