import type { Locator } from 'playwright';
import { imitateCursor } from '../support/editor/cursor';
import type { EditorWindow } from '../support/editor/window';
import { expect, test } from '../support/fixtures';
import { OLDER_EDITORS_VSIX } from '../support/package/olderEditors';
import { Product } from './product';

const iconIn = ({ page }: EditorWindow): Locator =>
  page.locator('.part.activitybar').getByRole('tab', { name: 'AI Workspace' });

/** A webview lies over its part of the window, and not inside it. */
async function expectDashboardIn(window: EditorWindow, part: 'sidebar' | 'auxiliarybar'): Promise<void> {
  const dashboard = await window.webview('#root main');
  const [inner, outer] = await Promise.all([
    dashboard.locator('#root main').boundingBox(),
    window.page.locator(`.part.${part}`).boundingBox(),
  ]);
  expect(inner.x).toBeGreaterThanOrEqual(outer.x);
  expect(inner.x + inner.width).toBeLessThanOrEqual(outer.x + outer.width);
}

async function expectBehindIcon(window: EditorWindow): Promise<void> {
  // It shows itself after an install.
  await expectDashboardIn(window, 'sidebar');

  await window.commandResult('workbench.view.explorer');
  await expect(window.page.locator('.part.sidebar .pane-header').first()).toBeVisible();
  await expect(window.page.locator('.part.sidebar')).not.toContainText('AI Workspace');

  await iconIn(window).click();
  await expectDashboardIn(window, 'sidebar');
  await window.commandResult('workbench.view.explorer');
  await Product.show(window);
  await expect(iconIn(window)).toHaveAttribute('aria-selected', 'true');
}

test('the dashboard is in the secondary sidebar, with no second icon', async ({ editor }) => {
  const { window } = await Product.open(editor);
  await expectDashboardIn(window, 'auxiliarybar');
  await expect(iconIn(window)).toBeHidden();
});

test('an editor that refuses the secondary sidebar gets an icon @extended', async ({ editor, context }) => {
  await imitateCursor(context);
  const window = await editor.open();
  await expectBehindIcon(window);
});

test.describe('the package for older editors', () => {
  test.use({ extraExtensions: [OLDER_EDITORS_VSIX] });

  test('has an icon in the activity bar @extended', async ({ editor }) => {
    await expectBehindIcon(await editor.open());
  });
});
