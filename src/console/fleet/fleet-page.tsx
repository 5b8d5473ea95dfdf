import type { ReactNode } from 'react';
import { PageHeader } from '../ui/surfaces.js';

export default function FleetPage(): ReactNode {
  return <PageHeader title="Fleet" summary="This page is not built yet." />;
}
