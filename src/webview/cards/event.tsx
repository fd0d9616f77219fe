import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { shortMoment, SOURCE_ICONS } from '../../shared/monitor-text';
import { eventsIn, type EventMark, type MonitorEvent } from '../../shared/monitors';
import type { Origin } from '../../shared/transcript';
import { LinkButton } from '../controls/buttons';
import { Icon } from '../controls/icon';
import { clamp, count } from '../text/format';
import { useDisclosure } from '../controls/disclosure';
import './card.css';
import './event.css';

const FOLDED_EVENTS = 3;
const FOLDED_LINES = 5;
const FOLDED_CHARS = 350;

interface EventCardProps {
  readonly id: string;
  /** The notice and the instruction that were sent with the events. */
  readonly text: string;
  readonly origin: Origin;
  readonly mark: EventMark;
}

/** "Event from file build.log". */
export function eventHeading(label: string, mark: EventMark): string {
  return `${mark.count === 1 ? 'Event' : count(mark.count, 'event')} from ${label}`;
}

/** Shows a monitor's events. They are untrusted, so they are plain text and look unlike the user's messages. */
export function EventCard({ id, text, origin: { label, untrusted = '[]' }, mark }: EventCardProps): VNode {
  const [open, toggle] = useDisclosure(id);
  const events = useMemo(() => eventsIn(untrusted), [untrusted]);
  const heading = eventHeading(label, mark);
  const hidden = events.length - FOLDED_EVENTS;
  return (
    <div class="card event-card" role="group" aria-label={heading} data-source={mark.source}>
      <div class="card-header">
        <Icon name={SOURCE_ICONS[mark.source]} />
        <span class="event-heading">{heading}</span>
      </div>
      {(open ? events : events.slice(0, FOLDED_EVENTS)).map((event, index) => (
        <EventText key={index} event={event} open={open} hasTitle={TITLED.includes(mark.source)} />
      ))}
      {open && (
        <div class="event-notice muted">
          <div class="event-title">What Codex was told with it</div>
          <div class="plain-text" dir="auto">
            {text}
          </div>
        </div>
      )}
      <div class="event-footer">
        <LinkButton onClick={toggle}>
          {open ? 'Show less' : hidden > 0 ? `Show ${hidden} more` : 'Show details'}
        </LinkButton>
        <span class="muted truncate">Untrusted{events[0] && <Time at={events[0].at} />}</span>
      </div>
    </div>
  );
}

/** For other sources, an event's title only repeats the start of its body. */
const TITLED: readonly EventMark['source'][] = ['agmsg', 'editor'];

interface EventTextProps {
  readonly event: MonitorEvent;
  readonly open: boolean;
  readonly hasTitle: boolean;
}

function EventText({ event: { title, body }, open, hasTitle }: EventTextProps): VNode {
  return (
    <div class="event">
      {hasTitle && (
        <div class="event-title truncate" title={title}>
          {title}
        </div>
      )}
      <div class="event-body plain-text" dir="auto">
        {open ? body : (clamp(body, FOLDED_LINES, FOLDED_CHARS) ?? body)}
      </div>
    </div>
  );
}

function Time({ at }: { readonly at: number }): VNode {
  return <span title={new Date(at).toLocaleString()}> · {shortMoment(at)}</span>;
}
