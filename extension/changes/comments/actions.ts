import { z } from 'zod';
import { Id } from '../../../shared/model';
import { action, type Actions } from '../../system/action';
import { LongText } from '../../workspaces/arguments';
import type { Comments } from './comments';

interface Parts {
  readonly comments: { load(): Promise<Comments> };
}

const onComment = z.strictObject({ comment: Id });
const Place = z.strictObject({ document: z.string(), first: z.int().positive(), last: z.int().positive() });

/** The buttons of a comment in a diff. */
export function commentActions({ comments }: Parts): Actions {
  async function remove(id: string): Promise<void> {
    await (await comments.load()).drafts.update((drafts) => drafts.filter((draft) => draft.id !== id));
  }

  return {
    saveComment: action({
      title: 'Save Comment',
      inPalette: false,
      menus: [
        { on: 'newComment', group: 'inline@1' },
        { on: 'editedComment', group: 'inline@1' },
      ],
      argument: onComment.extend({ text: LongText, place: Place.optional() }),
      async run({ comment, text, place }) {
        if (text.trim() === '') await remove(comment);
        else await (await comments.load()).save(comment, text.trimEnd(), place);
      },
    }),

    editComment: action({
      title: 'Edit Comment',
      icon: 'edit',
      inPalette: false,
      menus: [{ on: 'comment', group: 'inline@1' }],
      argument: onComment,
      run: async ({ comment }) => (await comments.load()).setEdited(comment, true),
    }),

    cancelComment: action({
      title: 'Cancel',
      inPalette: false,
      menus: [{ on: 'editedComment', group: 'inline@2' }],
      argument: onComment,
      run: async ({ comment }) => (await comments.load()).setEdited(comment, false),
    }),

    deleteComment: action({
      title: 'Delete Comment',
      icon: 'trash',
      inPalette: false,
      menus: [{ on: 'comment', group: 'inline@2' }],
      argument: onComment,
      run: ({ comment }) => remove(comment),
    }),
  };
}
