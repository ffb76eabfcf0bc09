import type { AgentSettings } from '../agents/settings';
import type { AgentState } from '../sessions/state/agentState';
import type { ReportError } from '../system/errors';
import type { Disposable } from '../system/events';
import type { Ui } from '../system/ui';
import type { Editor } from '../windows/editor';
import type { OutsideAlerts } from './outsideAlerts';
import { type Alert, claimsOf, outletsFor, subjectOf } from './planAlerts';
import type { SeenStore } from './seenStore';
import { showAlert } from './showAlert';

interface Parts {
  readonly seenStore: Pick<SeenStore, 'claim'>;
  readonly due: () => Alert[];
  readonly isLookedAt: (state: AgentState) => boolean;
  readonly isLookedAtOnHost: (id: string) => boolean;
  readonly isAnotherFocused: () => Promise<boolean>;
  readonly outside: Pick<OutsideAlerts, 'canNotify' | 'hasCommand' | 'notify' | 'runCommand'>;
  readonly reportError: ReportError;
  readonly settings: Pick<AgentSettings, 'wantsAlert'>;
  readonly editor: Pick<Editor, 'isFocused' | 'isInUse' | 'isConnected'>;
  readonly ui: Ui;
}

/** A status can flicker between two turns, and a hook can answer a prompt at once. */
const SETTLE_MS = 700;
/** Windows race to claim an alert. One that would keep quiet waits 0 steps, the focused one 1, and the others 2. */
const TURN_MS = 600;
/** Long enough for a window that seems focused to take the alert, or to find that it is cut off and say so. */
const GIVE_WAY_MS = 4000;

/** Tells the user of each alert once by each outlet, however many windows there are. */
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
      const wasOnScreen = this.#isOnScreen(alert) && alert.kind !== 'waiting';
      const turn = isQuiet ? 0 : this.parts.editor.isFocused() ? 1 : 2;
      this.#after(SETTLE_MS + turn * TURN_MS, slot, () => this.#takeTurn(slot, wasOnScreen));
    }
  }

  dispose(): void {
    for (const timer of this.#timers.values()) clearTimeout(timer);
    this.#timers.clear();
  }

  #after(delayMs: number, slot: string, step: () => Promise<void>): void {
    this.#timers.set(
      slot,
      setTimeout(() => void step().catch(this.parts.reportError), delayMs),
    );
  }

  #current(): Map<string, Alert> {
    const alerts = this.parts.due();
    // Of the sessions that share a limit, the last speaks for them, and so must not be a muted one.
    alerts.sort((a, b) => Number(this.#isQuiet(b)) - Number(this.#isQuiet(a)));
    // A wait's time can settle a moment after its status, and is still the same wait.
    return new Map(
      alerts.map((each) => [each.kind === 'waiting' ? `waiting ${subjectOf(each).id}` : each.key, each]),
    );
  }

  async #takeTurn(slot: string, wasOnScreen: boolean, mayGiveWay = true): Promise<void> {
    const { editor, isAnotherFocused } = this.parts;
    const timer = this.#timers.get(slot);
    const isConnected = await editor.isConnected();
    const alert = this.#current().get(slot);
    const isFocusThere = alert !== undefined && 'subject' in alert && alert.isFocusThere;
    const isFocusElsewhere = !editor.isFocused() && (isFocusThere || (await isAnotherFocused()));
    if (this.#timers.get(slot) !== timer) return;
    if (mayGiveWay && (!isConnected || (isFocusElsewhere && !wasOnScreen)))
      this.#after(GIVE_WAY_MS, slot, () => this.#takeTurn(slot, wasOnScreen, false));
    else await this.#tell(slot, wasOnScreen && isConnected, editor.isFocused() || isFocusElsewhere);
  }

  async #tell(slot: string, wasOnScreen: boolean, hasFocus: boolean): Promise<void> {
    const { seenStore, settings, outside, editor, ui } = this.parts;
    const alert = this.#current().get(slot);
    if (!alert || !settings.wantsAlert(alert.kind)) return;
    const claims = claimsOf(alert.key);
    const outlets = outletsFor({
      isMuted: isMuted(alert),
      isOnScreen: wasOnScreen || this.#isOnScreen(alert),
      isInUse: editor.isInUse(),
      hasFocus,
      canNotify: outside.canNotify,
      hasCommand: outside.hasCommand,
    });
    const acts = {
      toast: (): void => showAlert(alert, ui),
      system: (): Promise<void> => outside.notify(alert),
      command: (): Promise<void> => outside.runCommand(alert, hasFocus),
    };
    await Promise.all(
      (['toast', 'system', 'command'] as const).map(async (outlet) => {
        if (outlets[outlet] === 'leave' || !(await seenStore.claim(claims[outlet]))) return;
        if ('subject' in alert && !(await alert.claimThere(outlet))) return;
        if (outlets[outlet] === 'use') await acts[outlet]();
      }),
    );
  }

  #isQuiet(alert: Alert): boolean {
    return isMuted(alert) || this.#isOnScreen(alert);
  }

  /** Nothing in a terminal says that a limit has passed. */
  #isOnScreen(alert: Alert): boolean {
    if (alert.kind === 'quota' || alert.kind === 'limitReset') return false;
    return 'subject' in alert
      ? this.parts.isLookedAtOnHost(alert.subject.id)
      : this.parts.isLookedAt(alert.state);
  }
}

function isMuted(alert: Alert): boolean {
  return alert.kind !== 'quota' && subjectOf(alert).isMuted;
}
