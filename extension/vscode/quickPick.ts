import * as l10n from '@vscode/l10n';
import * as vscode from 'vscode';
import type { PickButton, PickItem, PickOptions } from '../system/ui';
import { withoutIcons } from './text';

export type Row<Item> = vscode.QuickPickItem & { readonly item?: Item };

/** Returns what was accepted, or undefined after Escape or a button. The editor's own helper has no buttons. */
export async function showQuickPick<Item extends PickItem>(
  items: readonly Item[] | Promise<readonly Item[]>,
  { title, placeholder, staysOpen, matchOnDescription, matchOnDetail, buttons = [] }: PickOptions,
  canSelectMany: boolean,
  more?: Promise<readonly Item[]>,
): Promise<Item[] | undefined> {
  const picker = vscode.window.createQuickPick<Row<Item>>();
  const given = new Map<vscode.QuickInputButton, PickButton>();
  const buttonOf = (button: PickButton): vscode.QuickInputButton => {
    const shown =
      button.icon === 'back' ? vscode.QuickInputButtons.Back : iconButton(button.icon, button.title);
    given.set(shown, button);
    return shown;
  };
  const [all, none] = [iconButton('check-all', l10n.t('All')), iconButton('clear-all', l10n.t('None'))];
  const tick = (isTicked: (item: Item) => boolean | undefined): void => {
    picker.selectedItems = picker.items.filter(({ item }) => item && isTicked(item));
  };
  Object.assign(picker, {
    ...{ title, placeholder, canSelectMany },
    matchOnDescription: matchOnDescription ?? false,
    matchOnDetail: matchOnDetail ?? false,
    ignoreFocusOut: staysOpen ?? false,
    buttons: [...(canSelectMany ? [all, none] : []), ...buttons.map(buttonOf)],
    busy: true,
  });

  let [isOpen, hasItems] = [true, false];
  const answer = await new Promise<Item[] | PickButton | undefined>((settle, fail) => {
    picker.onDidHide(() => settle(undefined));
    picker.onDidAccept(() => {
      const chosen = picker.selectedItems.flatMap(({ item }) => (item ? [item] : []));
      if (hasItems && (canSelectMany || chosen.length > 0)) settle(chosen);
    });
    picker.onDidTriggerItemButton(({ button }) => settle(given.get(button)));
    picker.onDidTriggerButton((button) => {
      if (button === all || button === none) tick(({ unavailable }) => button === all && !unavailable);
      else settle(given.get(button));
    });
    const showing = Promise.resolve(items).then((loaded) => {
      if (!isOpen) return;
      picker.items = rowsOf(loaded, buttonOf);
      if (canSelectMany) tick(({ picked }) => picked);
      hasItems = true;
    });
    Promise.all([showing, more]).then(([, further = []]) => {
      if (!isOpen) return;
      if (further.length > 0) {
        const { activeItems } = picker;
        picker.items = [...picker.items, ...rowsOf(further, buttonOf)];
        // The editor would go back to the first, under a hand that is about to press Enter.
        if (activeItems.length > 0) picker.activeItems = activeItems;
      }
      picker.busy = false;
    }, fail);
    picker.show();
  }).finally(() => {
    isOpen = false;
    picker.dispose();
  });
  if (!answer || Array.isArray(answer)) return answer;
  await answer.run();
  return undefined;
}

function iconButton(icon: string, tooltip: string): vscode.QuickInputButton {
  return { iconPath: new vscode.ThemeIcon(icon), tooltip };
}

export function rowsOf<Item extends PickItem>(
  items: readonly Item[],
  buttonOf?: (button: PickButton) => vscode.QuickInputButton,
): Row<Item>[] {
  return items.flatMap((item, index) => {
    const { label, description, detail, icon, group, buttons } = item;
    const row = {
      item,
      label: (icon ? `$(${icon}) ` : '') + withoutIcons(label),
      description: description && withoutIcons(description),
      detail: detail && withoutIcons(detail),
      buttons: buttonOf && buttons?.map(buttonOf),
    };
    const startsGroup = group !== undefined && group !== items[index - 1]?.group;
    return startsGroup ? [{ label: group, kind: vscode.QuickPickItemKind.Separator }, row] : [row];
  });
}
