import type { CommandName } from '../shared/commands';
import type { Intent, StateMessage, Target } from '../shared/protocol';

declare function acquireVsCodeApi(): {
  postMessage(intent: Intent): void;
  getState(): Remembered | undefined;
  setState(state: Remembered): void;
};

/** What the page keeps while it is hidden, and so destroyed. */
export interface Remembered {
  readonly expanded: Readonly<Record<string, boolean>>;
}

const host = acquireVsCodeApi();

export function run(command: CommandName, target: Target = {}): void {
  host.postMessage({ type: 'command', command, target });
}

export function connect(onState: (slices: StateMessage['slices']) => void): void {
  window.addEventListener('message', ({ data }: MessageEvent<Partial<StateMessage> | undefined>) => {
    if (data?.type === 'state' && data.slices) onState(data.slices);
  });
  host.postMessage({ type: 'ready' });
}

export const memory = {
  load: (): Remembered | undefined => host.getState(),
  save: (state: Remembered): void => host.setState(state),
};

/** The value of `data-vscode-context`, which picks the entries of the editor's own context menu. */
export function menuContext(
  webviewSection: string,
  target: Target,
  conditions: Readonly<Record<string, boolean>>,
): string {
  return JSON.stringify({ webviewSection, target, ...conditions });
}
