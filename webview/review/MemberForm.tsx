import * as l10n from '@vscode/l10n';
import { type ReactNode, useId } from 'react';
import { MAX_NAME_LENGTH } from '../../shared/model';
import type { DraftMember, MemberPreview, ReviewState, Stage } from '../../shared/teamReview';
import { MAX_DESCRIPTION_LENGTH } from '../../shared/teamTools';
import { Icon } from '../ui/Icon';
import { IconButton } from '../ui/plainButtons';

interface Props {
  readonly member: DraftMember;
  readonly preview: MemberPreview | undefined;
  readonly agents: ReviewState['review']['agents'];
  readonly creating: boolean;
  readonly onChange: (change: Partial<DraftMember>) => void;
  readonly onDrop: () => void;
}

export function MemberForm({ member, preview, agents, creating, onChange, onDrop }: Props): ReactNode {
  const { name, description, agent, model } = member;
  const { branch, folder, problem, stage, failure } = preview ?? {};
  const modelsId = useId();
  return (
    <fieldset className="member" aria-label={name || l10n.t('New member')} disabled={stage === 'saved'}>
      <div className="fields">
        <label>
          {l10n.t('Name')}
          <input
            value={name}
            maxLength={MAX_NAME_LENGTH}
            spellCheck={false}
            onChange={({ target }) => onChange({ name: target.value })}
          />
        </label>
        <label>
          {l10n.t('Agent')}
          <select value={agent} onChange={({ target }) => onChange({ agent: target.value, model: '' })}>
            {agents.map(({ id, label }) => (
              <option key={id} value={id}>
                {label}
              </option>
            ))}
          </select>
        </label>
        <label>
          {l10n.t('Model')}
          <input
            value={model}
            list={modelsId}
            maxLength={MAX_NAME_LENGTH}
            spellCheck={false}
            placeholder={l10n.t('Its default')}
            onChange={({ target }) => onChange({ model: target.value })}
          />
        </label>
        <datalist id={modelsId}>
          {agents
            .find(({ id }) => id === agent)
            ?.models.map((each) => (
              <option key={each} value={each} />
            ))}
        </datalist>
        {stage !== 'saved' && <IconButton icon="trash" label={l10n.t('Drop member')} onClick={onDrop} />}
      </div>
      <label>
        {l10n.t('Description')}
        <textarea
          value={description}
          maxLength={MAX_DESCRIPTION_LENGTH}
          onChange={({ target }) => onChange({ description: target.value })}
        />
      </label>
      {preview && (
        <dl>
          <dt>{l10n.t('Branch')}</dt>
          <dd>{branch}</dd>
          <dt>{l10n.t('Folder')}</dt>
          <dd>{folder}</dd>
        </dl>
      )}
      {stage && (
        <p className="message" role="status">
          <Icon
            name={stage === 'saved' ? 'pass' : creating && !failure ? 'loading' : 'info'}
            spin={creating && !failure && stage !== 'saved'}
          />
          {whatExists(stage)}
        </p>
      )}
      {[failure, problem].filter(Boolean).map((text) => (
        <p key={text} className="message problem" role="alert">
          <Icon name="error" /> {text}
        </p>
      ))}
    </fieldset>
  );
}

function whatExists(stage: Stage): string {
  switch (stage) {
    case 'planned':
      return l10n.t('Nothing exists yet.');
    case 'worktree':
      return l10n.t('Its worktree and branch exist, and are not set up yet.');
    case 'ready':
      return l10n.t('Its worktree is set up. Its role and terminal do not exist yet.');
    case 'saved':
      return l10n.t('Created.');
  }
}
