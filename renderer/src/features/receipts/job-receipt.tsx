import { SECOND } from '@lull/core/internal/contract';
import type { Receipt } from '@lull/core/internal/contract';
import { useEffect } from 'react';
import type { ReactNode } from 'react';
import { useRead } from '../../data/calls.ts';
import { ReceiptBar, ReceiptLegend } from './receipt-bar.tsx';

const GROWS_EVERY_MS = 5 * SECOND;

/** Call beside the read of the job, so that the two arrive together and nothing below the receipt jumps. */
export function useReceipt(id: number): Receipt | undefined {
  const { data: receipt, refetch } = useRead('receipts.get', { id }, { keepPrevious: true });
  const isGrowing = receipt?.open === true;
  useEffect(() => {
    const timer = isGrowing ? setInterval(() => void refetch(), GROWS_EVERY_MS) : undefined;
    return () => clearInterval(timer);
  }, [isGrowing, refetch]);
  return receipt;
}

/** Why a job started when it did, and where its time went. It shows nothing for a job that has not been due. */
export function JobReceipt({ receipt }: { receipt: Receipt | undefined }): ReactNode {
  if (!receipt?.spans.length) return null;
  return (
    <section aria-label="Receipt" className="mt-1 flex flex-col gap-1.5 border-t pt-2 pb-1">
      <p title={receipt.summary} className="line-clamp-4 wrap-anywhere">
        {receipt.summary}
      </p>
      <ReceiptBar receipt={receipt} />
      <ReceiptLegend receipt={receipt} />
    </section>
  );
}
