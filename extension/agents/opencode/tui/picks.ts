import { quietly } from '../../reporting/mailbox';
import { parseArguments } from '../arguments';
import type { Api, Message, Model } from './api';

/** What the user has on screen for the next prompt. */
export interface Picks {
  readonly agent?: string;
  /** All that can be picked. */
  readonly agents: readonly string[];
  readonly model?: Model;
  readonly variant?: string;
  /** It approves every request by itself. */
  readonly isAuto: boolean;
  /** The models last picked, newest first. Undefined until they are loaded. */
  readonly recent?: readonly Model[];
}

export interface OnScreenPicks {
  /** Undefined where they cannot be read. */
  read(): Picks | undefined;
  /** opencode declines what it does not have. */
  set(agent: string | undefined, model: Message['model']): void;
}

interface Local {
  readonly agent: {
    list(): readonly { readonly name: string }[];
    current(): { readonly name: string } | undefined;
    set(name: string): void;
  };
  readonly model: {
    readonly ready: boolean;
    current(): Model | undefined;
    recent(): readonly Model[];
    set(model: Model): void;
    readonly variant: { current(): string | undefined; set(name: string | undefined): void };
  };
  readonly permission?: { readonly mode: string };
}

interface Solid {
  getOwner(): { readonly context: Readonly<Record<symbol, Partial<Local> | undefined>> };
}

/** The name under which opencode lends plugins its own copy. */
const SOLID = 'opentui:runtime-module:solid-js';

/** Plugins are not told them. They are in one of the contexts that every part of its screen can reach. */
export async function findPicks(api: Api): Promise<OnScreenPicks> {
  const solid = (await import(/* @vite-ignore */ SOLID).catch(() => undefined)) as Solid | undefined;
  let local: Local | undefined;
  const app = (): null => {
    local = quietly(() => {
      const context = solid?.getOwner().context ?? {};
      const values = Object.getOwnPropertySymbols(context).map((key) => context[key]);
      return values.find((value): value is Local => !!value?.agent?.current && !!value.model?.variant);
    });
    return null;
  };
  quietly(() => api.slots.register({ slots: { app } }));
  return {
    read: () => quietly(() => local && picksIn(local)),
    set(agent, model) {
      if (agent !== undefined) local?.agent.set(agent);
      if (!model) return;
      local?.model.set({ providerID: model.providerID, modelID: model.modelID });
      if (local?.model.current()?.modelID === model.modelID) local.model.variant.set(model.variant);
    },
  };
}

function picksIn({ agent, model, permission }: Local): Picks {
  const current = model.current();
  return {
    agent: agent.current()?.name,
    agents: agent.list().map(({ name }) => name),
    model: current && { providerID: current.providerID, modelID: current.modelID },
    variant: model.variant.current(),
    isAuto: permission?.mode === 'auto',
    recent: model.ready ? model.recent() : undefined,
  };
}

export function picksInFlags(args: readonly string[]): Pick<Picks, 'agent' | 'model'> {
  const { flags } = parseArguments(args);
  const valueOf = (start: string): string | undefined =>
    flags
      .findLast((word): word is string => typeof word === 'string' && word.startsWith(start))
      ?.slice(start.length);
  const [, providerID, modelID] = /^([^/]+)\/(.+)/.exec(valueOf('--model=') ?? '') ?? [];
  const model = providerID && modelID ? { providerID, modelID } : undefined;
  return { agent: valueOf('--agent='), model };
}
