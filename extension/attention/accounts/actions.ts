import * as l10n from '@vscode/l10n';
import { type Home, keyOfHome, labelOfAgent } from '../../agents';
import type { Homes } from '../../sessions/homes';
import { limitOf } from '../../sessions/state/agentState';
import { action, type Actions } from '../../system/action';
import { messageOf } from '../../system/errors';
import { quotedList } from '../../system/text';
import type { PickItem, Ui } from '../../system/ui';
import { onAgents } from '../../workspaces/arguments';
import type { Located } from '../../workspaces/lookup';
import type { Targets } from '../../workspaces/targets';
import { terminalTitle } from '../../workspaces/titles';
import { chosenAgents, tryEach } from '../chosenAgents';
import { hasWorkLeft } from '../putToSleep';
import { type MoveParts, moveToAccount, sessionToMove } from './move';
import { payingVariablesOf } from './ties';

interface Parts extends MoveParts {
  readonly homes: Homes;
  readonly targets: Targets;
  readonly ui: Ui;
}

export function accountActions(parts: Parts): Actions {
  const { agentStates, homes, ui } = parts;
  /** By terminal id. One can be named alone, and again with others. */
  const moving = new Set<string>();

  function itemOf(home: Home): PickItem & Home {
    const isLimited = [...agentStates.current.bySession.values()].some(
      (state) => state.session?.home.folder === home.folder && (limitOf(state)?.resetsAt ?? 0) > Date.now(),
    );
    const detail = isLimited ? l10n.t('At a usage limit') : undefined;
    return { ...home, label: homes.nameOf(home) ?? home.folder, description: home.folder, detail };
  }

  async function pickAccount(from: Home): Promise<(PickItem & Home) | undefined> {
    await homes.refresh();
    const items = homes.accountsBeside(from).map(itemOf);
    if (items.length > 1) return ui.pick(items, { title: l10n.t('Continue in which account?') });
    if (items.length === 1) return items[0];
    const { label } = labelOfAgent(from.agent);
    throw new Error(
      l10n.t('{0} has no other account. Add its config folder to aiWorkspace.configFolders.', label),
    );
  }

  async function confirm(chosen: readonly Located[], to: PickItem & Home): Promise<boolean> {
    const variables = new Set(chosen.flatMap(({ terminal }) => payingVariablesOf(terminal)));
    const hasJobs = (await Promise.all(chosen.map((each) => hasWorkLeft(each, parts)))).includes(true);
    const detail = [
      l10n.t(
        'It stops here, and its whole conversation is copied to {0} and resumed under that account.',
        to.folder,
      ),
      l10n.t('Anything typed at the prompt and not sent is lost.'),
      hasJobs && l10n.t('Its jobs in the background stop.'),
      to.detail !== undefined && l10n.t('That account is at a usage limit too.'),
      variables.size > 0 &&
        l10n.t('It keeps these variables, which can outrank a login: {0}.', [...variables].join(', ')),
    ];
    const names = quotedList(chosen.map(({ terminal }) => terminalTitle(terminal)));
    const question = l10n.t('Continue {0} in the account {1}?', names, to.label);
    return ui.confirm(question, detail.filter(Boolean).join('\n\n'), l10n.t('Continue'));
  }

  const naming =
    (act: (located: Located) => unknown) =>
    async (located: Located): Promise<void> => {
      try {
        await act(located);
      } catch (cause) {
        const name = terminalTitle(located.terminal);
        throw new Error(l10n.t('"{0}" stays in its account. {1}', name, messageOf(cause)), { cause });
      }
    };

  async function moveAll(chosen: readonly Located[], refusals: string[]): Promise<void> {
    const sources = new Map<string, Home>();
    const note = (located: Located): void => {
      const { home } = sessionToMove(located, parts);
      sources.set(keyOfHome(home), home);
    };
    const able = await tryEach(chosen, naming(note), refusals);
    const [from, other] = sources.values();
    if (other) throw new Error(l10n.t('Choose agents of one account.'));
    const to = from && (await pickAccount(from));
    if (!to || !(await confirm(able, to))) return;
    const move = naming((located) => moveToAccount(located, to.folder, parts));
    await ui.progress(l10n.t('Continuing in {0}', to.label), () => tryEach(able, move, refusals));
  }

  return {
    /** No argument names the account or answers the question, so only a person can do this. */
    continueInAccount: action({
      title: 'Continue in Another Account…',
      inPalette: false,
      menus: [{ on: 'agent', when: 'canContinueInAccount', group: '4_edit@8' }],
      argument: onAgents,
      async run(argument) {
        const chosen = (await chosenAgents(argument, parts)).filter(
          ({ terminal }) => !moving.has(terminal.id),
        );
        const refusals: string[] = [];
        for (const { terminal } of chosen) moving.add(terminal.id);
        try {
          await moveAll(chosen, refusals);
        } finally {
          for (const { terminal } of chosen) moving.delete(terminal.id);
        }
        if (refusals.length > 0) throw new Error(refusals.join(' '));
      },
    }),
  };
}
