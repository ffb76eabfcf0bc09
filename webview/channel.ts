import type { StateMessage } from '../shared/protocol';

interface Host<Intent, Remembered> {
  postMessage(intent: Intent | { type: 'ready' }): void;
  getState(): Remembered | undefined;
  setState(state: Remembered): void;
}

declare function acquireVsCodeApi<Intent, Remembered>(): Host<Intent, Remembered>;

export interface Channel<Intent, State, Remembered> {
  readonly send: (intent: Intent) => void;
  readonly connect: (onState: (slices: Partial<State>) => void) => void;
  /** What the page keeps while it is hidden, and so destroyed. */
  readonly memory: { load(): Remembered | undefined; save(state: Remembered): void };
}

/** A page's line to the extension host. A page can open only one. */
export function openChannel<Intent, State, Remembered = never>(): Channel<Intent, State, Remembered> {
  const host = acquireVsCodeApi<Intent, Remembered>();
  return {
    send: (intent) => host.postMessage(intent),
    connect(onState) {
      window.addEventListener(
        'message',
        ({ data }: MessageEvent<Partial<StateMessage<State>> | undefined>) => {
          if (data?.type === 'state' && data.slices) onState(data.slices);
        },
      );
      host.postMessage({ type: 'ready' });
    },
    memory: { load: () => host.getState(), save: (state) => host.setState(state) },
  };
}
