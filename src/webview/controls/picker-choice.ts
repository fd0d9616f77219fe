/** One entry of a picker or a group of options. */
export interface PickerChoice<Id extends string = string> {
  readonly id: Id;
  readonly label: string;
  readonly description: string;
}
