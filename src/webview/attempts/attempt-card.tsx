import { Fragment, type VNode } from 'preact';
import { ATTEMPT_FACTS, type AttemptFact, type AttemptRow } from '../../shared/attempts-table';
import { TONE_ICONS } from '../../shared/status-label';
import { Button, LinkButton } from '../controls/buttons';
import { Icon } from '../controls/icon';

interface AttemptCardProps {
  readonly row: AttemptRow;
  readonly onOpen: () => void;
  readonly onChoose: () => void;
}

export function AttemptCard({ row, onOpen, onChoose }: AttemptCardProps): VNode {
  const { number, verdict, rank, isWinner } = row;
  return (
    <section class="attempt-card" aria-label={`Attempt ${number}`} data-winner={isWinner}>
      <header>
        <h2>Attempt {number}</h2>
        {isWinner ? <span class="winner-badge">Winner</span> : rank && <span class="muted">Rank {rank}</span>}
        {row.model && <div class="model muted">{row.model}</div>}
      </header>
      <p class="toned" data-tone={verdict.tone}>
        <Icon name={TONE_ICONS[verdict.tone]} />
        {verdict.label}
      </p>
      <dl>
        {(Object.keys(ATTEMPT_FACTS) as AttemptFact[]).map((fact) => (
          <Fragment key={fact}>
            <dt class="muted">{ATTEMPT_FACTS[fact]}</dt>
            <dd>{row.facts[fact]}</dd>
          </Fragment>
        ))}
      </dl>
      <div class="actions">
        {row.canChoose && (
          <Button secondary onClick={onChoose}>
            Choose<span class="visually-hidden"> attempt {number}</span>
          </Button>
        )}
        {row.hasRun && (
          <LinkButton onClick={onOpen}>
            Open Run<span class="visually-hidden"> of attempt {number}</span>
          </LinkButton>
        )}
      </div>
      <div class="notes muted">
        {row.notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
      </div>
    </section>
  );
}
