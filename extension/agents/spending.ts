import { allTokensIn, type Tokens } from '../../shared/usage';

// What a transcript says was spent.

/** One answer of a model. */
export interface Reply extends Tokens {
  /** The same in every copy of it, and in no other reply of this agent. */
  readonly id: string;
  readonly at: number | undefined;
  readonly model: string | undefined;
  /** The conversation that asked for it, where the transcript says that this is another. */
  readonly askedBy?: string;
}

/** An agent's own running total for a conversation and its subagents. */
export interface CostSoFar {
  /** When it began to count. A fork that goes on from its parent's total has the same. */
  readonly since: number;
  /** Of the last reply before it. */
  readonly at: number;
  /** Without a model, it is of all. */
  readonly parts: readonly { readonly model?: string; readonly usd: number; readonly tokens: number }[];
}

export interface SpendingPlace {
  readonly cwd?: string;
  /** Of a subagent, where a listing does not tell. */
  readonly parentId?: string;
}

export interface Spending {
  /** Where this part of the transcript tells it. */
  readonly place?: SpendingPlace;
  readonly replies: readonly Reply[];
  readonly costs: readonly CostSoFar[];
}

export class Spent {
  readonly isEnough = false;
  place: SpendingPlace | undefined;
  #replies: Reply[] = [];
  #costs: CostSoFar[] = [];

  /** An agent records its own error messages as replies without tokens. */
  addReply(reply: Reply): void {
    if (allTokensIn(reply) === 0) return;
    if (this.#replies.at(-1)?.id === reply.id) this.#replies.pop();
    this.#replies.push(reply);
  }

  addCost(cost: CostSoFar): void {
    this.#costs.push(cost);
  }

  takeAll(): Spending {
    const all = { place: this.place, replies: this.#replies, costs: this.#costs };
    [this.#replies, this.#costs] = [[], []];
    return all;
  }
}
