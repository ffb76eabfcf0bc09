import * as l10n from '@vscode/l10n';
import type { ReactNode } from 'react';
import type { DraftMember, MemberPreview } from '../../shared/teamReview';
import { MAX_MEMBERS } from '../../shared/teamTools';
import { Button } from '../ui/Button';
import { Icon } from '../ui/Icon';
import { MemberForm } from './MemberForm';
import './review.css';
import { changeDraft, decide, useReview } from './store';

export function ReviewEditor(): ReactNode {
  const review = useReview((state) => state.review);
  if (!review) return null;
  const { workspace, draft, members: previews, agents, baseBranch, setUpCommand, problem, creating } = review;
  const { members, skipPermissions } = draft;
  const previewOf = ({ key }: DraftMember): MemberPreview | undefined =>
    previews.find((each) => each.key === key);
  const isReady =
    members.length > 0 && members.map(previewOf).every((each) => each && each.problem === undefined);
  const isRetry = previews.some(({ stage }) => stage !== undefined);
  const add = (): void =>
    changeDraft({
      members: [
        ...members,
        { key: crypto.randomUUID(), name: '', description: '', agent: agents[0]?.id ?? '', model: '' },
      ],
    });

  return (
    <main className="review">
      <h1>{l10n.t('Team for {0}', workspace)}</h1>
      <p className="muted">
        {isRetry && !creating
          ? l10n.t('Part of this team exists. Retry goes on from where each member stopped.')
          : l10n.t(
              'Each member gets a role, a worktree, a branch and a terminal. Nothing exists until you press Create team.',
            )}
      </p>
      <fieldset disabled={creating}>
        <div className="members">
          {members.map((member) => (
            <MemberForm
              key={member.key}
              member={member}
              preview={previewOf(member)}
              agents={agents}
              creating={creating}
              onChange={(change) =>
                changeDraft({
                  members: members.map((each) => (each === member ? { ...each, ...change } : each)),
                })
              }
              onDrop={() => changeDraft({ members: members.filter((each) => each !== member) })}
            />
          ))}
        </div>
        <p className="buttons">
          <Button secondary disabled={creating || members.length >= MAX_MEMBERS} onClick={add}>
            {l10n.t('Add member')}
          </Button>
          <span className="muted">{l10n.t('{0} of {1}', members.length, MAX_MEMBERS)}</span>
        </p>
        {baseBranch && (
          <p className="muted">{l10n.t('The branches start from the last commit of {0}.', baseBranch)}</p>
        )}
        {setUpCommand && (
          <p className="muted">
            {l10n.t('Set-up in each worktree:')} <code>{setUpCommand}</code>
          </p>
        )}
        <label className="choice">
          <input
            type="checkbox"
            checked={skipPermissions}
            onChange={({ target }) => changeDraft({ skipPermissions: target.checked })}
          />
          {l10n.t('Skip permission prompts')}
        </label>
        <p className={skipPermissions ? 'message risk' : 'message muted'}>
          <Icon name="warning" />
          {l10n.t('Without prompts, members run any command without asking, also outside their worktrees.')}
        </p>
      </fieldset>
      <footer>
        {problem && (
          <p className="message problem" role="alert">
            <Icon name="error" /> {problem}
          </p>
        )}
        <p className="buttons">
          <Button disabled={creating || !isReady} onClick={() => decide('create')}>
            {creating ? l10n.t('Creating…') : isRetry ? l10n.t('Retry') : l10n.t('Create team')}
          </Button>
          <Button secondary disabled={creating} onClick={() => decide('discard')}>
            {isRetry && !creating ? l10n.t('Discard the rest') : l10n.t('Discard')}
          </Button>
        </p>
      </footer>
    </main>
  );
}
