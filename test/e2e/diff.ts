import type { Locator } from 'playwright';
import type { EditorWindow } from '../support/editor/window';
import { expect } from '../support/fixtures';

/** The diff of an agent's changes that is on screen. */
export class DiffView {
  readonly root: Locator;
  readonly comments: Locator;
  readonly box: Locator;

  constructor(private readonly window: EditorWindow) {
    this.root = window.page.locator('.multiDiffEditor');
    this.comments = this.root.locator('.review-comment .comment-body:visible');
    this.box = this.root.locator('.review-widget .monaco-editor:visible');
  }

  line(side: 'original' | 'modified', text: string): Locator {
    const spaced = new RegExp(text.replaceAll(' ', String.raw`\s`));
    return this.root.locator(`.editor.${side} .lines-content > .view-lines > .view-line`, {
      hasText: spaced,
    });
  }

  titleButton(name: string): Locator {
    return this.window.page.locator('.editor-actions').getByRole('button', { name });
  }

  /** Presses the gutter beside the line that has `code`, and lets go `more` lines below it. */
  async begin(side: 'original' | 'modified', code: string, more = 0): Promise<void> {
    const { mouse } = this.window.page;
    const glyph = this.root.locator(`.editor.${side} .comment-range-glyph.line-hover`);
    // The gutter comes a moment after the text, and only a later move of the mouse shows its button.
    await expect(async () => {
      await mouse.move(0, 0);
      await this.line(side, code).hover({ position: { x: 20, y: 5 } });
      await glyph.hover({ timeout: 1000 });
    }).toPass({ timeout: 30_000 });
    await mouse.down();
    const { x, y, width, height } = await glyph.boundingBox();
    await mouse.move(x + width / 2, y + height * (more + 0.5), { steps: 3 });
    await mouse.up();
    await expect(this.box).toHaveClass(/focused/);
  }

  async comment(side: 'original' | 'modified', code: string, text: string, more = 0): Promise<void> {
    const { keyboard } = this.window.page;
    await this.begin(side, code, more);
    await keyboard.insertText(text);
    await keyboard.press('Control+Enter');
    await expect(this.comments.filter({ hasText: text })).toBeVisible();
  }
}
