import type { ReactNode } from 'react';
import { PageHeader } from '../ui/surfaces.js';

export default function WorldPage(): ReactNode {
  return <PageHeader title="World" summary="This page is not built yet." />;
}
