import type { ReactNode } from 'react';
import { PageHeader } from '../ui/surfaces.js';

export default function PlayPage(): ReactNode {
  return <PageHeader title="Play" summary="This page is not built yet." />;
}
