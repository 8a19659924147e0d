import { Component, type ReactNode } from "react";
import { messageOf } from "../notices.ts";

interface Props {
  /** What is inside, to begin a sentence. */
  readonly name: string;
  /** It tries again when this changes. */
  readonly subject: unknown;
  readonly children: ReactNode;
}

/** Keeps a fault in one drawing from taking the whole page, and the user's text, with it. */
export class Boundary extends Component<Props, { message?: string }> {
  override state: { message?: string } = {};

  static getDerivedStateFromError(error: unknown): { message: string } {
    return { message: messageOf(error) };
  }

  override componentDidUpdate(previous: Props): void {
    if (this.state.message !== undefined && previous.subject !== this.props.subject)
      this.setState({ message: undefined });
  }

  override render(): ReactNode {
    if (this.state.message === undefined) return this.props.children;
    return (
      <p className="caution">
        {this.props.name} could not be drawn: {this.state.message}
      </p>
    );
  }
}
