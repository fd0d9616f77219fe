/** As `doctor --json` prints it. A warning is about something that not every use needs. */
export interface Finding {
  readonly id: string;
  readonly status: 'ok' | 'warning' | 'failed';
  readonly detail: string;
}
