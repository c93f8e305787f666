import { expect, test } from 'vitest';
import { SERVICES } from '../../../test/chat-services.ts';
import { guessFormat, hideAddress } from '../../contract/index.ts';
import { tailOf } from '../../tasks/output/tail.ts';
import { writeMessage } from './messages.ts';
import type { NoticeWithTails } from './notices.ts';

const LINK = 'http://localhost:5855/link#/overview?job=1';

function noticeOf(texts: string[], tails: string[]): NoticeWithTails {
  const items = texts.map((text) => ({
    type: 'failed' as const,
    text,
    jobId: 1,
    schedule: null,
    batch: null,
  }));
  const at = '2027-03-02T09:00:00.000Z';
  return {
    id: 1,
    at,
    title: '1 job failed',
    body: texts.join('\n'),
    items,
    read: false,
    deliveries: [],
    tails,
  };
}

test.each(Object.keys(SERVICES) as (keyof typeof SERVICES)[])(
  'the longest notice is within the limits of %s, and keeps each job and its last line',
  (format) => {
    for (const filler of ['a', '&', '`', '_', '"', '😀', '語']) {
      const jobs = [0, 1, 2, 3];
      const tails = jobs.map((job) =>
        tailOf(`${[...Array(9).keys()].map((line) => line + filler.repeat(400)).join('\n')}\nend${job}`),
      );
      const { body, type } = writeMessage(format, {
        ...noticeOf(
          jobs.map((job) => `job${job} ${filler.repeat(5000)}`),
          tails,
        ),
        link: `${LINK}${'0'.repeat(300)}`,
      });
      expect(
        SERVICES[format]({ url: '/message?token=t', headers: { 'content-type': type }, body })[0],
      ).toBeLessThan(300);
      expect(body).toMatch(/job0.*end0.*job1.*end1.*job2.*end2.*job3.*end3/s);
      expect(body).not.toMatch(/\\ud83d|\ufffd/);
    }
  },
);

test('a name or an output can neither mention anyone nor add formatting', () => {
  const notice = noticeOf(['<!channel> @everyone *a* [b](c) & failed'], ['```\n<@1>']);
  expect(JSON.parse(writeMessage('discord', notice).body)).toMatchObject({
    content:
      '**1 job failed**\n\\<!channel\\> @everyone \\*a\\* \\[b\\](c) & failed\n```\n`\u200b`\u200b`\n<@1>\n```',
    allowed_mentions: { parse: [] },
  });
  expect(JSON.parse(writeMessage('slack', notice).body)).toMatchObject({
    text: '1 job failed\n&lt;!channel&gt; @everyone *a* [b](c) &amp; failed\n│ ```\n│ &lt;@1&gt;',
    mrkdwn: false,
  });
});

test('ntfy gets plain text, with the title in a header', () => {
  expect(writeMessage('ntfy', noticeOf(['sync failed'], ['No space']))).toMatchObject({
    body: 'sync failed\n│ No space',
    headers: [['X-Title', '1 job failed']],
  });
});

test.each([
  ['https://discord.com/api/webhooks/1/t', 'discord'],
  ['https://canary.discordapp.com/api/webhooks/1/t/slack', 'slack'],
  ['https://hooks.slack.com/services/T/B/x', 'slack'],
  ['https://hooks.slack.com/triggers/T/1/x', 'json'],
  ['https://a.webhook.office.com/webhookb2/x', 'teams'],
  ['https://prod-1.westus.logic.azure.com:443/workflows/x?sig=y', 'teams'],
  ['https://a.b.environment.api.powerplatform.com/powerautomate/x', 'teams'],
  ['https://push.example.com/sub/message?token=A', 'gotify'],
  ['https://ntfy.example.com/topic', 'ntfy'],
  ['https://notdiscord.com/ntfy', 'json'],
])('%s is taken for %s', (address, format) => {
  expect(guessFormat(address)).toBe(format);
});

test.each([
  ['https://me:secret@ntfy.sh/secret?auth=secret#secret', 'https://ntfy.sh/…'],
  ['https://secret.m.example.net', 'https://….m.example.net/…'],
  ['http://127.0.0.1:8080/', 'http://127.0.0.1:8080/…'],
])('%s is shown as %s', (address, shown) => {
  expect(hideAddress(address)).toBe(shown);
});

test('a tail that its text already ends with is not repeated', () => {
  const bodyWith = (tail: string) =>
    writeMessage('ntfy', noticeOf(['a failed: Exit code 1 · full'], [tail])).body;
  expect(bodyWith('full')).not.toContain('│');
  expect(bodyWith('copying\nfull')).toContain('│ copying\n│ full');
});

test('each format carries the link where its service opens it, and none has one unasked', () => {
  const notice = noticeOf(['backup failed'], []);
  const sent = (format: Parameters<typeof writeMessage>[0]) =>
    JSON.parse(writeMessage(format, { ...notice, link: LINK }).body);
  expect(writeMessage('ntfy', { ...notice, link: LINK }).headers).toContainEqual(['X-Click', LINK]);
  expect(sent('gotify').extras['client::notification']).toEqual({ click: { url: LINK } });
  expect(sent('teams').attachments[0].content.actions).toMatchObject([{ type: 'Action.OpenUrl', url: LINK }]);
  expect(sent('slack').text).toBe(`1 job failed\nbackup failed\n${LINK}`);
  expect(sent('discord').content).toBe(`**1 job failed**\nbackup failed\n<${LINK}>`);
  expect(sent('json').link).toBe(LINK);
  for (const format of ['ntfy', 'gotify', 'teams', 'slack', 'discord', 'json'] as const)
    expect(JSON.stringify(writeMessage(format, notice))).not.toMatch(/click|OpenUrl|undefined|"link/i);
});
