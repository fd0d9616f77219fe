import { Component, type ComponentChildren, type ComponentClass, type FunctionComponent, h } from 'preact';

/** Skips rendering while all props are identical. Importing preact/compat's `memo` would change event handling. */
export function memo<Props extends object>(view: FunctionComponent<Props>): ComponentClass<Props> {
  return class extends Component<Props> {
    override shouldComponentUpdate(next: Props): boolean {
      const previous: Props = this.props;
      const names = Object.keys({ ...previous, ...next }) as (keyof Props)[];
      return names.some((name) => previous[name] !== next[name]);
    }

    override render(): ComponentChildren {
      return h(view, this.props);
    }
  };
}
