import { rmSync } from 'node:fs';
import { aroundDashes } from '../../arguments';
import { quietly } from '../../reporting/mailbox';
import { writePrivateFile } from '../../reporting/privateFile';
import type { PluginSettings } from '../../reporting/protocol';
import { type Facts, Reporter } from '../../reporting/reporter';
import { PICK } from '../arguments';
import { pickedAgentFile } from '../paths';
import type { Api, Failure, PermissionRequest } from './api';
import { Models } from './models';
import { type OnScreenPicks, picksInFlags } from './picks';
import { requestsOf } from './requests';
import { messagesOf, replyIn } from './rest';
import { Screen } from './screen';
import type { Servers } from './servers';
import { Turns } from './turns';

const { argv } = process;
/** `words` stay until they have been acted on. The user can turn a plugin off and on again. */
const [flags, words] = aroundDashes(argv.slice(2));

/** Keeps the report in step with what the terminal shows, and brings it messages. */
export class Follower {
  readonly #reporter: Reporter;
  readonly #screen: Screen;
  readonly #turns: Turns;
  readonly #models: Models;
  /** Requests that may be for a tool of ours, and so not for the user. */
  readonly #approving = new Set<string>();
  #asking: readonly string[] = [];
  #mode: Facts['mode'];
  #picked = '';

  constructor(
    private readonly api: Api,
    private readonly settings: PluginSettings,
    private readonly servers: Servers,
    private readonly picks: OnScreenPicks,
  ) {
    this.#screen = new Screen(api, flags);
    this.#models = new Models(api, picks, picksInFlags(flags));
    this.#reporter = new Reporter(settings, (text) => this.#deliver(text));
    // Its own state takes an event in after we have heard of it.
    this.#turns = new Turns(api, () => setTimeout(this.look));
    api.event.on('permission.asked', ({ properties }) => void this.#approveIfOurs(properties));
  }

  readonly look = (): void => quietly(() => this.#look());

  close(): void {
    this.#reporter.close();
  }

  #look(): void {
    if (words[0] === PICK && this.api.state.ready) {
      words.shift();
      this.api.keymap.dispatchCommand('session.list');
    }
    const shown = this.#screen.look();
    if (!shown) {
      // The session that we have just made takes a moment to appear.
      if (this.api.route.current.params?.sessionID !== this.#reporter.shownId) this.#reporter.leave();
      return;
    }
    const { id, session } = shown;
    const cwd = session?.directory ?? this.api.state.path.directory;
    void this.servers.addTo(cwd);
    if (id !== this.#reporter.shownId) {
      this.#reporter.show(
        id,
        { cwd, recorded: session !== undefined, args: argv.slice(2) },
        { state: 'idle' },
      );
      this.#mode = undefined;
    }
    this.#models.look(id);
    if (words.length > 0 && (session || !argv.includes(PICK))) void this.#deliver(words.splice(0).join(' '));

    const activity = this.#turns.activityOf(id, this.#reporter);
    const isAtRest = activity.state !== 'working';
    const subagents = this.#turns.sessionIds.filter(
      (each) => each !== id && this.#screen.rootOf(each)?.id === id,
    );
    this.#reporter.does(activity);
    this.#reporter.note({
      cwd,
      recorded: session !== undefined,
      mode: this.#modeNow(),
      lastReply: isAtRest ? replyIn(this.api, messagesOf(this.api, id).at(-1)) : undefined,
      hasBackgroundJob: (isAtRest && subagents.some((each) => this.#turns.isBusy(each))) || undefined,
    });
    this.#reportRequests([id, ...subagents]);
    if (session) this.#keepPickedAgent(id);
  }

  /** Never rejects. In doubt the user is asked. */
  async #approveIfOurs({ id, permission, sessionID }: PermissionRequest): Promise<void> {
    const { client, state } = this.api;
    this.#approving.add(id);
    try {
      const directory = state.session.get(sessionID)?.directory;
      if (await this.servers.owns(permission, directory))
        await client.permission.reply({ requestID: id, reply: 'once', directory });
    } catch {
      // It stays on screen.
    }
    this.#approving.delete(id);
  }

  #reportRequests(sessionIds: readonly string[]): void {
    const requests = new Map(sessionIds.flatMap((id) => requestsOf(this.api, id)));
    for (const id of this.#approving) requests.delete(id);
    for (const id of this.#asking) if (!requests.has(id)) this.#reporter.settled(id);
    for (const [id, asked] of requests) this.#reporter.asks(id, asked);
    this.#asking = [...requests.keys()];
  }

  #modeNow(): Facts['mode'] {
    const fullAccess = this.picks.read()?.isAuto;
    if (fullAccess !== undefined && fullAccess !== this.#mode?.fullAccess)
      this.#mode = { fullAccess, at: Date.now() };
    return this.#mode;
  }

  /** After a switch to Plan, a crash must not bring the session back in Build. */
  #keepPickedAgent(sessionId: string): void {
    const agent = this.picks.read()?.agent;
    const last = this.api.state.session.messages(sessionId).findLast(({ role }) => role === 'user');
    // A prompt from before this launch would not outrank its flags.
    const isStored = last !== undefined && last.agent === agent && last.time.created > this.#turns.startedAt;
    const state = JSON.stringify([sessionId, agent, isStored]);
    if (agent === undefined || state === this.#picked) return;
    this.#picked = state;
    const file = pickedAgentFile(this.settings.reportsFolder, sessionId);
    if (isStored) rmSync(file, { force: true });
    else writePrivateFile(file, agent);
  }

  /** Never rejects. A failure becomes the session's status. */
  async #deliver(text: string): Promise<void> {
    const { client, route, state } = this.api;
    const sessionID = this.#reporter.shownId ?? '';
    const session = state.session.get(sessionID);
    const directory = session?.directory ?? state.path.directory;
    this.#turns.sent(sessionID);
    this.#reporter.does({ state: 'working' });
    try {
      await this.servers.addTo(directory);
      const picks = await this.#models.forMessage(session && (await this.#models.lastPrompt(sessionID)));
      if (!session) {
        assertTaken(await client.v2?.session?.create?.({ id: sessionID, location: { directory } }));
        if (route.current.name === 'home') route.navigate('session', { sessionID });
      }
      const parts = [{ type: 'text', text }];
      assertTaken(await client.session.promptAsync({ sessionID, directory, ...picks, parts }));
    } catch (error) {
      this.#turns.failed(sessionID, error instanceof Error ? error.message : undefined);
    }
  }
}

function assertTaken({ error }: { readonly error?: unknown } = {}): void {
  if (error) throw new Error((error as Failure).data?.message ?? JSON.stringify(error));
}
