import type { WorkflowStep } from '@lull/core/internal/contract';

export interface StepNode extends WorkflowStep {
  members: StepNode[];
}

/** Puts each step inside its group, which must come before it. */
export function nestSteps(steps: WorkflowStep[]): StepNode[] {
  const roots: StepNode[] = [];
  const byName = new Map<string | null, StepNode>();
  for (const step of steps) {
    const node = { ...step, members: [] };
    (byName.get(step.parent)?.members ?? roots).push(node);
    byName.set(step.name, node);
  }
  return roots;
}

/** A group has no times of its own: it lasts from its first member's start to its last one's end. */
export function spanOf(node: StepNode): { from: string; to: string | null } | null {
  if (node.members.length === 0) {
    const isOpen = ['queued', 'running', 'waiting'].includes(node.state);
    if (node.startedAt === null || (!isOpen && node.endedAt === null)) return null;
    return { from: node.startedAt, to: isOpen ? null : node.endedAt };
  }
  const spans = node.members.flatMap((member) => spanOf(member) ?? []);
  const [from] = spans.map((span) => span.from).sort();
  if (from === undefined) return null;
  const ends = spans.flatMap(({ to }) => to ?? []).sort();
  return { from, to: ends.length < spans.length ? null : (ends.at(-1) ?? null) };
}
