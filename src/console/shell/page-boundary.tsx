import { Component, type ReactNode } from 'react';
import { Button } from '../ui/button.js';
import { Refusal } from '../ui/refusal.js';
import { Empty } from '../ui/surfaces.js';

/** Keeps the navigation alive when a page throws, or when its file cannot be had after an upgrade. */
export class PageBoundary extends Component<{ children: ReactNode }, { error: unknown }> {
  override state = { error: undefined };

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <Empty icon="alert" title="This page could not be shown">
        <Refusal error={this.state.error} />
        <Button onClick={() => location.reload()}>Reload</Button>
      </Empty>
    );
  }
}
