import type { DetailState } from '../../../shared/detail';
import type { Intent } from '../../../shared/protocol';
import type { Attention } from '../../attention/attention';
import type { Hosts } from '../../hosts/hosts';
import type { AgentState } from '../../sessions/state/agentState';
import { messageOf } from '../../system/errors';
import { type Disposable, disposeTogether } from '../../system/events';
import { coalesce } from '../../system/scheduling';
import type { ViewModel } from '../../view/viewModel';
import { HostConversation } from './hostConversation';
import { TranscriptPane, type TranscriptParts } from './transcriptPane';

export interface SelectionParts extends TranscriptParts {
  readonly viewModel: ViewModel;
  readonly attention: Attention;
  readonly hosts: Pick<Hosts, 'placeOf' | 'onDidChange'>;
}

interface Selected extends Omit<Extract<Intent, { type: 'select' }>, 'type'> {
  /** Where its conversation opens, and the words that were found there. */
  readonly position?: number | undefined;
  readonly find?: string | undefined;
}

/** The agent that the wide dashboard shows beside its list. */
export class Selection implements Disposable {
  #selected: Selected = {};
  #pane: TranscriptPane | undefined;
  #onHost: HostConversation | undefined;
  /** The last session that was found to have no transcript, or one that cannot be read. */
  #missing: { readonly session: string; readonly problem?: string } | undefined;
  readonly #subscription: Disposable;

  constructor(
    private readonly parts: SelectionParts,
    private readonly onChange: () => void,
  ) {
    this.#subscription = disposeTogether(
      parts.agentStates.onDidChange(() => void this.#follow()),
      parts.hosts.onDidChange(() => this.#followHost() && onChange()),
    );
  }

  get state(): Pick<DetailState, 'detail' | 'transcript'> {
    if (this.#onHost) return { detail: this.#onHost.detail, transcript: this.#onHost.transcript };
    const [agent, session] = [this.#agent, this.#sessionId];
    const pane = this.#pane?.id === session ? this.#pane : undefined;
    const missing = this.#missing?.session === session ? this.#missing : undefined;
    const none = session === undefined || missing ? { problem: missing?.problem } : null;
    return {
      detail: agent ? this.parts.viewModel.detailOf(agent) : null,
      transcript: pane?.state ?? none,
    };
  }

  select(selected: Selected): void {
    this.#selected = selected;
    this.#followHost();
    this.#noteReading();
    void this.#follow();
    this.onChange();
  }

  async handle({ session, intent }: Extract<Intent, { type: 'transcript' }>): Promise<void> {
    const pane = this.#onHost ?? this.#pane;
    if (pane?.id === session && intent.type !== 'ready') await pane.handle(intent);
  }

  dispose(): void {
    this.#subscription.dispose();
    this.#selected = {};
    this.#followHost();
    this.#close();
  }

  get #agent(): AgentState | undefined {
    const { terminal, session = '' } = this.#selected;
    const { agentStates } = this.parts;
    return terminal === undefined ? agentStates.ofSession(session) : agentStates.ofTerminal(terminal);
  }

  get #sessionId(): string | undefined {
    if (this.#onHost) return undefined;
    return this.#selected.terminal === undefined ? this.#selected.session : this.#agent?.sessionId;
  }

  /** Returns whether another is shown now. Its host may have come into the list, or left it. */
  #followHost(): boolean {
    const { session = '' } = this.#selected;
    const place = this.parts.hosts.placeOf(session);
    if (this.#onHost?.id === (place && session)) return false;
    this.#onHost?.dispose();
    this.#onHost = place && new HostConversation(session, place, this.parts, this.onChange);
    this.#onHost?.show();
    return true;
  }

  #close(): void {
    this.#pane?.dispose();
    this.#pane = undefined;
    this.#noteReading();
  }

  #noteReading(): void {
    const pane = this.#pane?.id === this.#sessionId ? this.#pane : undefined;
    const { isCovered } = this.#selected;
    this.parts.attention.noteShownInDashboard(isCovered ? undefined : (this.#onHost ?? pane)?.id);
  }

  /** A new conversation gets its transcript only with its first message, so a live one is looked for again. */
  readonly #follow = coalesce(async () => {
    const { history } = this.parts;
    const [session, live] = [this.#sessionId, this.#agent?.session];
    if (this.#pane?.id === session) return;
    this.#close();
    if (session === undefined || (this.#missing?.session === session && live?.file === undefined)) return;
    let problem: string | undefined;
    const stored = await history.find(session, live?.home).catch((error: unknown) => {
      problem = messageOf(error);
    });
    if (session !== this.#sessionId) return;
    this.#missing = stored ? undefined : { session, problem };
    if (stored) {
      this.#pane = new TranscriptPane(stored, this.parts, this.onChange);
      this.#noteReading();
      await this.#pane.show(this.#selected.position, this.#selected.find);
    }
    this.onChange();
  });
}
