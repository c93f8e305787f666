import approvedArchive from '../../../../docs/examples/approved-archive.yaml?raw';
import diskReport from '../../../../docs/examples/disk-report.json?raw';

export const EXAMPLES = [
  { label: 'Archive on approval', text: approvedArchive },
  { label: 'Daily disk report', text: diskReport },
];
