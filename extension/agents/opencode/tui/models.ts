import type { Api, Message, Model } from './api';
import type { OnScreenPicks } from './picks';

/** As many messages as its screen loads. */
const LOADED = 100;

interface Visit {
  readonly sessionId: string;
  /** The list of recent models as the session was opened. */
  recent?: readonly Model[];
  /** The provider of the last prompt, once the screen has shown it too. */
  ownProvider?: string;
}

/** Where opencode cannot take up a conversation's model, it shows its default, which may be another provider's. */
export class Models {
  #visit: Visit | undefined;
  #restoring: Promise<unknown> | undefined;

  /** `flagged` is what the command line asks for. */
  constructor(
    private readonly api: Api,
    private readonly picks: OnScreenPicks,
    private flagged: { readonly agent?: string; readonly model?: Model },
  ) {}

  look(sessionId: string): void {
    const messages = this.api.state.session.messages(sessionId);
    const last = messages.findLast(isPrompt);
    if (this.#visit?.sessionId !== sessionId) {
      if (this.#visit) this.flagged = { agent: this.flagged.agent };
      this.#visit = { sessionId };
      // After a turn of that many steps, opencode finds no prompt to take the agent and model from.
      if (!last && messages.length > 0) this.#restoring = this.#restore(sessionId).catch(() => undefined);
    }
    const { model, recent } = this.picks.read() ?? {};
    this.#visit.recent ??= recent;
    if (model && model.providerID === last?.model?.providerID) this.#visit.ownProvider = model.providerID;
  }

  /** From the database, since another opencode may have added to it. */
  async lastPrompt(sessionID: string): Promise<Message | undefined> {
    for (const limit of [LOADED, undefined]) {
      const { data } = await this.api.client.session.messages({ sessionID, limit });
      if (!data) throw new Error('Not sent: opencode could not read the conversation.');
      const last = data.map(({ info }) => info).findLast(isPrompt);
      if (last || data.length < LOADED) return last;
    }
    return undefined;
  }

  /** What a message of ours goes with. It throws in place of a change of provider that the user has not made. */
  async forMessage(
    last: Message | undefined,
  ): Promise<Pick<Message, 'agent' | 'model'> & { variant?: string }> {
    await this.#restoring;
    const own = last?.model ?? this.flagged.model;
    const { agent, agents, model, variant, recent } = this.picks.read() ?? {};
    // The one that it shows instead may be allowed more.
    if (last?.agent && agents?.includes(last.agent) === false)
      throw new Error(
        `Not sent: the agent ${last.agent} is not available. Type the next prompt in its terminal.`,
      );
    if (!model)
      return { agent: agent ?? last?.agent ?? this.flagged.agent, model: own, variant: last?.model?.variant };
    if (!own || own.providerID === model.providerID) return { agent, model, variant };

    const isThere = this.api.state.provider.some(
      ({ id, models }) => id === own.providerID && own.modelID in models,
    );
    const wasLeft = isThere && (!last || this.#visit?.ownProvider === own.providerID);
    // Each pick in its list makes a new list of recent ones, also a pick of the model that it already shows.
    const wasPicked = recent !== this.#visit?.recent && recent?.[0]?.providerID === model.providerID;
    if (wasLeft || wasPicked) return { agent, model, variant };
    const cause = isThere ? 'is not selected' : 'is not available';
    throw new Error(`Not sent: ${own.providerID}/${own.modelID} ${cause}. Pick a model with /models.`);
  }

  async #restore(sessionId: string): Promise<void> {
    const last = await this.lastPrompt(sessionId);
    if (!last || this.#visit?.sessionId !== sessionId) return;
    this.picks.set(this.flagged.agent ?? last.agent, last.model);
    if (this.picks.read()?.model?.providerID === last.model?.providerID)
      this.#visit.ownProvider = last.model?.providerID;
  }
}

function isPrompt({ role }: Message): boolean {
  return role === 'user';
}
