import { Component, type ComponentChild } from 'preact';

interface MemoProps {
  readonly inputs: readonly unknown[];
  readonly render: () => ComponentChild;
}

/** Calls `render`, and lets Preact diff the result, only when one of the inputs has changed. */
export class Memoized extends Component<MemoProps> {
  override shouldComponentUpdate({ inputs }: MemoProps): boolean {
    const before = this.props.inputs;
    return inputs.length !== before.length || inputs.some((input, index) => input !== before[index]);
  }

  render(): ComponentChild {
    return this.props.render();
  }
}
