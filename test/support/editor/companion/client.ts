import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { json } from 'node:stream/consumers';
import type { Page } from 'playwright';
import { type Call, LABEL_PREFIX, type Operations, type Outcome } from './protocol';

type Result<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]>>;

export interface Running<T> {
  /** Waits for the end, and throws what the operation threw. */
  result(): Promise<T>;
}

/** Talks to the companion extension in one window, whichever extension host it runs in by now. */
export class Companion {
  constructor(private readonly page: Page) {}

  async call<Name extends keyof Operations>(
    operation: Name,
    ...args: Parameters<Operations[Name]>
  ): Promise<Result<Name>> {
    return (await this.begin(operation, ...args)).result();
  }

  async begin<Name extends keyof Operations>(
    operation: Name,
    ...args: Parameters<Operations[Name]>
  ): Promise<Running<Result<Name>>> {
    const outgoing = request({ socketPath: await this.socketPath(), method: 'POST', agent: false });
    outgoing.end(JSON.stringify({ operation, args } satisfies Call));
    const [response] = (await once(outgoing, 'response')) as [IncomingMessage];

    const ending = json(response).catch(() => ({
      error: 'The extension host ended first',
    })) as Promise<Outcome>;
    return {
      async result(): Promise<Result<Name>> {
        const outcome = await ending;
        if ('error' in outcome) throw new Error(outcome.error);
        return outcome.value as Result<Name>;
      },
    };
  }

  /** Waits for the companion to activate. */
  async socketPath(): Promise<string> {
    const signpost = this.page.locator(`.statusbar-item[aria-label^="${LABEL_PREFIX}"]`);
    const label = await signpost.getAttribute('aria-label', { timeout: 60_000 });
    return (label ?? '').slice(LABEL_PREFIX.length);
  }
}
