import { Component } from 'react';
import type { ReactNode } from 'react';
import { Failure } from '../ui/states.tsx';

interface State {
  error: unknown;
}

/** Without it, an error in one screen would blank the whole window, including Quit. */
export class ErrorBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = { error: null };

  static getDerivedStateFromError(error: unknown): State {
    return { error };
  }

  override render(): ReactNode {
    if (this.state.error === null) return this.props.children;
    return <Failure error={this.state.error} onRetry={() => this.setState({ error: null })} />;
  }
}
