/** One entry of `doctor --json`. A warning concerns something that only some features need. */
export interface DoctorFinding {
  readonly id: string;
  readonly status: 'ok' | 'warning' | 'failed';
  readonly detail: string;
}
