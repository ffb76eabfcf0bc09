import * as z from 'zod';

export const FORMAT_VERSION = 1;
export const MAX_NAME_LENGTH = 200;
export const MAX_TERMINALS = 500;
const MAX_ROLES = 200;
export const MAX_COMMAND_LENGTH = 4000;

/** Unknown fields survive a round trip, so an older window never strips what a newer one wrote. */
export function stored<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape> {
  return z.looseObject(shape);
}

/** Safe as a file name, and never read as a flag. */
export const Id = z.string().regex(/^[A-Za-z0-9][\w-]{0,63}$/, 'Expected letters, digits and hyphens');

export const Name = z
  .string()
  .trim()
  .min(1, 'Expected a name, not blank text')
  .max(MAX_NAME_LENGTH)
  .regex(/^\P{Cc}*$/u, 'Expected one line without control characters');

export const CommandLine = z
  .string()
  .trim()
  .max(MAX_COMMAND_LENGTH)
  .regex(/^\P{Cc}*$/u, 'Expected one line without control characters');

export const TerminalLocation = z.enum(['editor', 'panel']);
export type TerminalLocation = z.infer<typeof TerminalLocation>;

/** Open, so that a file which names a later release's agent still reads. */
export const AgentId = Id;
export type AgentId = z.infer<typeof AgentId>;

/** A flag whose value may hold a key. The value lives in a private file and is passed by path or as text. */
const PrivateFlag = stored({ flag: z.string(), privateId: Id, pass: z.enum(['path', 'text']) });

/** One word of the command line: `--flag` or `--flag=value`. */
const StoredFlag = z.union([z.string().startsWith('-'), PrivateFlag]);
export type StoredFlag = z.infer<typeof StoredFlag>;

/** A session's id keeps its letter case. Only in a UUID is that known to mean nothing. */
export const StoredSessionId = Id.overwrite((id) => (z.guid().safeParse(id).success ? id.toLowerCase() : id));

const SavedSession = stored({
  id: StoredSessionId,
  /** A transcript has been seen, so a missing one means a loss and not an unused session. */
  recorded: z.boolean(),
});

/** What the user started an agent with, beside its flags. */
export const StartedWith = stored({
  /** When its flags were given. What the transcript shows to be chosen since then outranks them. */
  at: z.number(),
  /** Where its flags were given, and so where a relative path in one starts. */
  folder: z.string().optional(),
  /** The process that this was last read from. */
  process: stored({ pid: z.number(), start: z.number() }).optional(),
  /** Flags that an alias adds, and will add again. */
  aliasFlags: z.array(StoredFlag).optional(),
  /** Its process had the flag for full access, and the typed line is not known. */
  aliasMayGiveFullAccess: z.boolean().optional(),
  /** Names of flags that do not come back, since their values are not known. */
  lostFlags: z.array(z.string()).optional(),
  /** Those that choose endpoint, provider and account, as they were spelled. */
  variables: z.record(z.string(), z.string()).optional(),
  /** A fingerprint of each variable that held a key. Empty where its value could not be seen. */
  keys: z.record(z.string(), z.string()).optional(),
  /** Its whole environment was seen, so a variable that is not listed was unset. */
  sawEnvironment: z.boolean().optional(),
});
export type StartedWith = z.infer<typeof StartedWith>;

/** Something that held from a time on. */
export const Dated = stored({ value: z.string(), at: z.number() });
export type Dated = z.infer<typeof Dated>;

export const RoleKind = z.enum(['worker', 'orchestrator']);
export type RoleKind = z.infer<typeof RoleKind>;

/** Its description is a Markdown file of its own. */
const Role = stored({ id: Id, name: Name, kind: RoleKind });
export type Role = z.infer<typeof Role>;

const terminalFields = {
  id: Id,
  /** How commands and tools address it. A row shows its title. */
  name: Name,
  /** Only a name from the user is passed to an agent. */
  namedBy: z.enum(['user', 'default']).optional(),
  cwd: z.string().min(1),
};

const PlainTerminal = stored({
  ...terminalFields,
  kind: z.literal('plain'),
  /** Runs when the terminal opens, once the user has trusted it. */
  startCommand: CommandLine.optional(),
  /** Where the start command was typed. `cwd` goes on following the shell. */
  startFolder: z.string().min(1).optional(),
});
export type PlainTerminal = z.infer<typeof PlainTerminal>;

const AgentTerminal = stored({
  ...terminalFields,
  kind: z.literal('agent'),
  agent: AgentId,
  session: SavedSession.optional(),
  /** The value of its agent's home variable. Absent means unset, which is not the same as the default path. */
  home: z.string().min(1).optional(),
  flags: z.array(StoredFlag),
  /** Bypass mode or `--yolo` was the last mode seen. */
  fullAccess: z.boolean(),
  startedWith: StartedWith.optional(),
  /** The permission mode on its screen, which the agent may not have recorded yet. */
  shownMode: Dated.optional(),
  /** Of its tab, as a terminal names it: `Red`. */
  colour: z.string().optional(),
  roleId: Id.optional(),
  /** Stopped to free its memory. It stays closed when its workspace is activated. */
  asleep: z.boolean().optional(),
  /** The branch that a team member's work is measured against, and merged into. */
  baseBranch: z.string().min(1).optional(),
  /** What its conversation was called when it was last read. */
  conversationNames: stored({
    sessionId: Id,
    name: z.string().optional(),
    autoTitle: z.string().optional(),
  }).optional(),
  /** A name in the agent's files that the user has replaced since, or never gave. */
  ignoredName: z.string().optional(),
  /** It was named before its conversation was read, and so after any name that is found there. */
  nameIsNewest: z.boolean().optional(),
});
export type AgentTerminal = z.infer<typeof AgentTerminal>;

const SavedTerminal = z.discriminatedUnion('kind', [PlainTerminal, AgentTerminal]);
export type SavedTerminal = z.infer<typeof SavedTerminal>;

export const Workspace = stored({
  version: z.int().positive(),
  id: Id,
  name: Name,
  /** Epoch milliseconds. */
  lastActiveAt: z.number(),
  /** Absent means the global setting. */
  terminalLocation: TerminalLocation.optional(),
  /** Whether its agents outlive the editor. Absent means the global setting. */
  keepAlive: z.boolean().optional(),
  /** Its agents raise no notifications. */
  muted: z.boolean().optional(),
  roles: z.array(Role).max(MAX_ROLES).optional(),
  /** By folder, whether a role may be written into its AGENTS.md. Our own worktrees need no entry. */
  roleFolders: z.record(z.string(), z.boolean()).optional(),
  terminals: z
    .array(SavedTerminal)
    .max(MAX_TERMINALS)
    .refine((all) => new Set(all.map(({ id }) => id)).size === all.length, 'Two terminals share an id'),
});
export type Workspace = z.infer<typeof Workspace>;
