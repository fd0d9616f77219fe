import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { RunCard, RunCardRow, RunStage } from '../../shared/run-card';
import { memo } from '../host/memo';
import { IconButton } from '../controls/buttons';
import { Icon } from '../controls/icon';
import { RunActions, RunMenu, useRunAction } from './run-actions';
import { RunFindings } from './run-findings';
import './run-panel.css';
import { RunRows, TONE_LABELS, ToneIcon } from './run-rows';

const SECTIONS = { tasks: 'Tasks', checks: 'Checks', gate: 'Gate' } as const;
type Section = keyof typeof SECTIONS;
const ALL_SECTIONS = Object.keys(SECTIONS) as Section[];

const EMPTY_TEXT: Readonly<Record<Section, string>> = {
  tasks: 'There is no plan yet.',
  checks: 'The profile has no checks.',
  gate: 'The gate is judged once the checks have run.',
};

interface RunPanelProps {
  readonly run: RunCard;
  /** How many messages the user has sent from this view. */
  readonly sendCount: number;
  /** The approval or question that waits below the card. */
  readonly promptId?: string;
}

/** Stays above the transcript, because a run spans many turns. */
export const RunPanel = memo(({ run, sendCount, promptId }: RunPanelProps): VNode => {
  const isHeld = run.violations.total > 0;
  const needsDecision = isHeld || run.actions.includes('review');
  const [foldedByUser, setFolded] = useState(false);
  // A prompt gets the card's room, unless the user unfolds the card for this one.
  const [unfoldedFor, setUnfoldedFor] = useState<string>();
  const isFolded = promptId === undefined ? foldedByUser : unfoldedFor !== promptId;
  const toggle = (): void =>
    promptId === undefined ? setFolded(!isFolded) : setUnfoldedFor(isFolded ? promptId : undefined);
  // Such a card can cover the transcript, where the reply to a message will be.
  useEffect(() => setFolded((was) => was || needsDecision), [sendCount]);
  // A new status unfolds the card, since it may need a decision.
  useEffect(() => setFolded(false), [run.tone]);

  return (
    <div class={needsDecision && !isFolded ? 'run-place column needs-decision' : 'run-place column'}>
      <section class="card run" aria-label="Gated run">
        <div class="card-header">
          <IconButton
            icon={isFolded ? 'chevron-right' : 'chevron-down'}
            label={isFolded ? 'Unfold the run' : 'Fold the run'}
            onClick={toggle}
          />
          <h2 class="truncate" title={run.name}>
            {run.name}
          </h2>
          <span class="run-status-label" data-tone={run.tone} role="status">
            <ToneIcon tone={run.tone} />
            {run.label}
          </span>
          <RunMenu run={run} />
        </div>
        {!isFolded && (
          <>
            {run.isOpen && !isHeld && <Stages stages={run.stages} />}
            {/* The key scrolls a new verdict into view. */}
            <div class="run-body" key={run.verdict} tabIndex={0} role="group" aria-label="Details of the run">
              <RunFindings run={run} />
              <Sections run={run} />
            </div>
            <RunActions run={run} />
          </>
        )}
      </section>
    </div>
  );
});

function Sections({ run }: { readonly run: RunCard }): VNode {
  const runAction = useRunAction(run);
  const [chosen, setChosen] = useState<readonly Section[]>();
  const open = chosen ?? initialSections(run);
  const toggle = (section: Section): void =>
    setChosen(ALL_SECTIONS.filter((each) => open.includes(each) !== (each === section)));
  const toggles = useRef<HTMLDivElement>(null);
  // A section opens at the end of the card, which may be out of sight.
  useEffect(() => {
    if (chosen) toggles.current?.nextElementSibling?.scrollIntoView({ block: 'nearest' });
  }, [chosen]);
  const logButton = ({ id, title }: RunCardRow): VNode | undefined =>
    run.checks.some((check) => check.id === id && check.hasLog) ? (
      <IconButton
        icon="output"
        label={`Show the log of ${title}`}
        onClick={() => runAction('showLog', [id])}
      />
    ) : undefined;

  return (
    <>
      <div class="run-toggles" ref={toggles}>
        {ALL_SECTIONS.map((section) => (
          <button
            key={section}
            type="button"
            class="run-toggle"
            aria-expanded={open.includes(section)}
            onClick={() => toggle(section)}
          >
            <Icon name={open.includes(section) ? 'chevron-down' : 'chevron-right'} />
            {SECTIONS[section]} <span class="muted">{passedCount(run[section])}</span>
          </button>
        ))}
        <span class="run-round muted">{run.round}</span>
      </div>
      <div class="run-sections">
        {open.map((section) => (
          <div key={section}>
            <h3>{SECTIONS[section]}</h3>
            {run[section].length === 0 && <p class="muted">{EMPTY_TEXT[section]}</p>}
            <RunRows
              name={SECTIONS[section]}
              rows={run[section]}
              buttons={section === 'checks' ? logButton : undefined}
            />
          </div>
        ))}
      </div>
    </>
  );
}

function Stages({ stages }: { readonly stages: readonly RunStage[] }): VNode {
  return (
    <ol class="run-stages" aria-label="Stages">
      {stages.map(({ name, tone, isCurrent }) => (
        <li key={name} data-tone={tone} aria-current={isCurrent ? 'step' : undefined}>
          {name}
          <span class="visually-hidden">: {TONE_LABELS[tone]}</span>
        </li>
      ))}
    </ol>
  );
}

/** A tab has room for every section. The side panel opens only the one that needs attention now. */
function initialSections({
  isDriven,
  isOpen,
  actions,
  checks,
  blockers,
  violations,
}: RunCard): readonly Section[] {
  if (document.body.dataset.place === 'tab') return ALL_SECTIONS;
  if (actions.includes('editPlan')) return ['tasks'];
  if (blockers.length + violations.total > 0 || !isOpen) return [];
  if (checks.some((check) => check.tone === 'bad')) return ['checks'];
  return isDriven ? [] : ['gate'];
}

function passedCount(rows: readonly RunCardRow[]): string {
  return rows.length > 0 ? `${rows.filter(({ tone }) => tone === 'good').length}/${rows.length}` : '';
}
