import type { ReactNode } from 'react';
import { PageHeader } from '../ui/surfaces.js';

export default function EventsPage(): ReactNode {
  return <PageHeader title="Events" summary="This page is not built yet." />;
}
