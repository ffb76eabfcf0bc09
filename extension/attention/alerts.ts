import type { AgentSettings } from '../agents/settings';
import type { AgentState } from '../sessions/state/agentState';
import type { ReportError } from '../system/errors';
import type { Disposable } from '../system/events';
import type { Ui } from '../system/ui';
import type { Editor } from '../windows/editor';
import type { Alert } from './planAlerts';
import type { SeenStore } from './seenStore';
import { showAlert } from './showAlert';

interface Parts {
  readonly seenStore: Pick<SeenStore, 'claim'>;
  readonly due: () => Alert[];
  readonly isLookedAt: (state: AgentState) => boolean;
  readonly reportError: ReportError;
  readonly settings: Pick<AgentSettings, 'wantsAlert'>;
  readonly editor: Pick<Editor, 'isFocused'>;
  readonly ui: Ui;
}

/** A status can flicker between two turns, and a hook can answer a prompt at once. */
const SETTLE_MS = 700;
/** Windows race to claim an alert. One that would keep quiet waits 0 steps, the focused one 1, and the others 2. */
const TURN_MS = 600;

/** Tells the user of each alert once, in one window. */
export class Alerts implements Disposable {
  /** By session and kind, for as long as the alert is due. */
  readonly #timers = new Map<string, NodeJS.Timeout>();

  constructor(private readonly parts: Parts) {}

  review(): void {
    const current = this.#current();
    for (const [slot, timer] of this.#timers) {
      if (current.has(slot)) continue;
      clearTimeout(timer);
      this.#timers.delete(slot);
    }
    for (const [slot, alert] of current) {
      if (this.#timers.has(slot)) continue;
      const isQuiet = this.#isQuiet(alert);
      // What the user has seen happen is no news once they look away, but a wait still needs them.
      const wasSeen = isQuiet && alert.kind !== 'waiting';
      const turn = isQuiet ? 0 : this.parts.editor.isFocused() ? 1 : 2;
      const tell = (): void => void this.#tell(slot, wasSeen).catch(this.parts.reportError);
      this.#timers.set(slot, setTimeout(tell, SETTLE_MS + turn * TURN_MS));
    }
  }

  dispose(): void {
    for (const timer of this.#timers.values()) clearTimeout(timer);
  }

  #current(): Map<string, Alert> {
    const alerts = this.parts.due();
    // Of the sessions that share a limit, the last speaks for them, and so must not be a muted one.
    alerts.sort((a, b) => Number(this.#isQuiet(b)) - Number(this.#isQuiet(a)));
    // A wait's time can settle a moment after its status, and is still the same wait.
    return new Map(
      alerts.map((each) => [each.kind === 'waiting' ? `waiting ${each.state.id}` : each.key, each]),
    );
  }

  async #tell(slot: string, wasSeen: boolean): Promise<void> {
    const { seenStore, settings, ui } = this.parts;
    const alert = this.#current().get(slot);
    if (!alert || !settings.wantsAlert(alert.kind)) return;
    if ((await seenStore.claim(alert.key)) && !wasSeen && !this.#isQuiet(alert)) showAlert(alert, ui);
  }

  /** Nothing in a terminal says that a limit has passed. */
  #isQuiet({ kind, state }: Alert): boolean {
    return (state.saved?.workspace.muted ?? false) || (kind !== 'limitReset' && this.parts.isLookedAt(state));
  }
}
