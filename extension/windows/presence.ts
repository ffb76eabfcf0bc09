import { rm, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { Id, stored } from '../../shared/model';
import { isFile, listFolder, readText, writePrivate, writtenAt } from '../system/files';
import { formatJson, tryParseJson } from '../system/json';
import { withLock } from '../system/lock';
import { Origin } from '../system/origin';
import { TerminalState } from './terminalState';

const ProcessId = z.object({ pid: z.int().positive(), start: z.number() });

const PresentTerminal = stored({
  id: Id,
  name: z.string(),
  /** Absent while the terminal is claimed but not yet open. */
  shell: ProcessId.optional(),
  /** What its agent runs under, in place of the shell. */
  holder: ProcessId.optional(),
  /** Its agent runs in that holder, and no tab shows it. */
  unseen: z.boolean().optional(),
  /** Its agent is starting or live. */
  running: z.boolean(),
  /** When its command was typed, until its session shows up. */
  typedAt: z.number().optional(),
  /** Its agent or start command is yet to be typed. */
  unstarted: z.boolean().optional(),
  sessionId: Id.optional(),
  /** Its agent shows a session that another process runs. */
  isClient: z.boolean().optional(),
  /** Absent from the claims of the command line. */
  state: TerminalState.optional().catch(undefined),
});
export type PresentTerminal = z.infer<typeof PresentTerminal>;

/** What one window has open. It outlives the window, as the record of what was there. */
const Presence = z.object({
  version: z.int().positive(),
  id: Id,
  host: ProcessId,
  ...Origin.shape,
  /** The same for all windows of one editor. The command line and earlier releases have none. */
  editorId: Id.optional(),
  /** It is the background peer, which has no tabs and shows nothing. */
  background: z.boolean().optional(),
  /** Its user sits at another machine, or in Windows beside this WSL. */
  remote: z.boolean().optional(),
  /** The same for a window and the one that takes its place: the editor's profile and its folders. */
  scope: z.string(),
  updatedAt: z.number(),
  /** Set by a reload or an orderly shutdown, whose host may live a little longer. */
  closedAt: z.number().optional(),
  /** Where it takes requests from other windows. */
  socket: z.string().optional(),
  /** It means something only while the window lives. */
  focused: z.boolean().optional(),
  activeWorkspaceId: Id.optional(),
  terminals: z.array(PresentTerminal),
  /** Terminals whose program has ended in order, as at `/exit`. */
  quitIds: z.array(Id).optional(),
  /** Terminals that have just closed, since a shutdown may end them a moment before their window. */
  justClosed: z.array(z.object({ id: Id, at: z.number() })).optional(),
  /** Shells of the window's terminals that belong to no workspace. */
  otherShells: z.array(ProcessId),
  /** The machine's open sessions that no saved terminal has, as `Recovery` describes them. Absent until it has looked. */
  unsavedSessions: z.array(z.unknown()).readonly().optional(),
});
export type Presence = z.infer<typeof Presence> & {
  /** The name of its machine, if that is not this one. `readWindows` adds it, and it is never stored. */
  readonly elsewhere?: string;
};

export type OwnPresence = Omit<Presence, 'updatedAt'>;

export interface OtherWindow {
  readonly presence: Presence;
  readonly alive: boolean;
  /** Its presence without the terminals and shells that have died, or passed to a later window. */
  readonly held: Presence;
}

export const PRESENCE_VERSION = 1;

/** A shutdown ends things one after another, so what has just gone still counts as open. */
export const GRACE_MS = 15_000;

/** For a window of a release that kept its data in the editor's storage, that folder. */
export function oldStorageOf({ editorId, scope }: OwnPresence): string | undefined {
  return editorId === undefined ? tryParseJson(z.array(z.string()), scope)?.[0] : undefined;
}

/** A window on another machine that shares the data folder hears nothing of this one's agents. */
export function isFocusedHere(presence: Presence): boolean {
  return presence.focused === true && presence.elsewhere === undefined;
}

/** The presence files of every window on the machine, in any editor. */
export class PresenceFiles {
  readonly folder: string;

  constructor(private readonly home: string) {
    this.folder = join(home, 'windows');
  }

  /** Newest first. A file that cannot be understood claims nothing and hides no other. */
  async readAll(): Promise<Presence[]> {
    const names = (await listFolder(this.folder)).filter((name) => name.endsWith('.json'));
    const texts = await Promise.all(names.map((name) => readText(join(this.folder, name)).catch(() => '')));
    return texts
      .flatMap((text) => tryParseJson(Presence, text ?? '') ?? [])
      .sort((a, b) => b.updatedAt - a.updatedAt);
  }

  write(presence: Presence): Promise<void> {
    return writePrivate(this.#pathOf(presence.id), formatJson(presence));
  }

  has(id: string): Promise<boolean> {
    return isFile(this.#pathOf(id));
  }

  /** When its window last wrote or touched it. 0 if it is gone. */
  touchedAt(id: string): Promise<number> {
    return writtenAt(this.#pathOf(id));
  }

  touch(id: string): Promise<void> {
    return utimes(this.#pathOf(id), new Date(), new Date());
  }

  remove(id: string): Promise<void> {
    return rm(this.#pathOf(id), { force: true });
  }

  /** Windows take turns to see what is free and to claim it, so two never launch one conversation. */
  whileClaiming<Result>(work: (assertHeld: () => void) => Promise<Result>): Promise<Result> {
    return withLock(join(this.home, 'claims'), work);
  }

  #pathOf(id: string): string {
    return join(this.folder, `${id}.json`);
  }
}
