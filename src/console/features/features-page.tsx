import type { ReactNode } from 'react';
import { PageHeader } from '../ui/surfaces.js';

export default function FeaturesPage(): ReactNode {
  return <PageHeader title="Features" summary="This page is not built yet." />;
}
